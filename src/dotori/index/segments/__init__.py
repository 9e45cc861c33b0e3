"""A segment: how it is built, kept in a file, opened and merged."""
