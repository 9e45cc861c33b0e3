"""What decides the order of hits, beyond the index's own text score."""
