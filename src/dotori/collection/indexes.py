"""Where a collection's indexes are: in its folder, or in Solr."""

from functools import partial
from pathlib import Path

from dotori.collection.embedding import vectors_of
from dotori.index.embedded import EmbeddedIndex
from dotori.indexing.link_ranks import LinkRanker
from dotori.indexing.vectors import Vectors
from dotori.model.index import Index
from dotori.model.protocols import Store
from dotori.store.cluster import cluster_of

INDEX_FOLDER = "index"


def indexes_of(folder: Path, store: Store) -> tuple[Index, LinkRanker, Vectors]:
    index: Index
    homes = None
    if (cluster := cluster_of(folder)) and cluster.index:
        from dotori.solr import Site, SolrIndex, SolrVectors

        site = Site.of(cluster, store.identity)
        # PageRank is worked out from the index's links, and then goes into the index.
        index = SolrIndex(folder, site, store, lambda: links.ranks())
        homes = partial(SolrVectors, folder, site)
    else:
        index = EmbeddedIndex(folder / INDEX_FOLDER, store)
    links: LinkRanker = LinkRanker(folder, store, index)
    return index, links, vectors_of(folder, store, index, homes)
