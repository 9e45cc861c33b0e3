"""Algolia's shapes of searches and events, as InstantSearch's widgets send and read them."""
