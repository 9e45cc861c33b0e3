"""One retrieval against the segments of a snapshot."""
