"""The embedded index: immutable, memory-mapped segments behind one manifest."""
