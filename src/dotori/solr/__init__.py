"""The index and the vectors on SolrCloud, which shards, replicates and fails over by itself."""

from dotori.solr.generations import Site, drop
from dotori.solr.index import SolrIndex
from dotori.solr.vectors.home import SolrVectors

__all__ = ["Site", "SolrIndex", "SolrVectors", "drop"]
