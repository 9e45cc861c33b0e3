"""Take events in, from callers and from files."""

from dotori.ingest.events.tracker import Tracker

__all__ = ["Tracker"]
