"""The facade: it wires the parts together, and holds no logic."""

from dotori.collection.facade import Collection, open, restore

__all__ = ["Collection", "open", "restore"]
