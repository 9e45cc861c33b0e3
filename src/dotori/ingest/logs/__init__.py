"""Split a log into entries, each with its time and level."""

from dotori.ingest.logs.entries import Entry, read_entries

__all__ = ["Entry", "read_entries"]
