"""Passage vectors in Solr, in a collection of their own."""
