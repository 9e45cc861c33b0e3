"""The facade: it wires the parts together, and holds no logic."""

from dotori.collection.facade import Collection, open, restore
from dotori.collection.migrating import migrate

__all__ = ["Collection", "migrate", "open", "restore"]
