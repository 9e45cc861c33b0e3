"""Whole columns, which PageRank and recommendations need. Only what has changed is read again."""

import threading
from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.solr.shards import Shards

Integers = NDArray[np.int64]


class Mirror(NamedTuple):
    """A pair of a key and a value for each value of the live documents, by ascending key."""

    keys: Integers = np.empty(0, np.int64)
    values: Integers = np.empty(0, np.int64)
    generation: str = ""
    sequence: int = 0


class Mirrors:
    def __init__(self) -> None:
        self._by_field: dict[str, Mirror] = {}
        self._lock = threading.Lock()

    def of(self, field: str, shards: Shards, sequence: int) -> Mirror:
        with self._lock:
            known = self._by_field.get(field)
            if known is None or known.generation != shards.name:
                known = Mirror()
            if known.sequence < sequence:
                known = self._by_field[field] = _updated(known, field, shards, sequence)
            return known

    def links(self, shards: Shards, sequence: int) -> tuple[Integers, Integers]:
        """Sources and targets. A link to its own document, or to no document, is left out."""
        sources, named, *_ = self.of("link_hashes", shards, sequence)
        keys, names, *_ = self.of("name_hash", shards, sequence)
        if not len(keys):
            return keys, keys
        order = np.argsort(names)
        places = order[np.searchsorted(names, named, sorter=order).clip(max=len(keys) - 1)]
        kept = (names[places] == named) & (keys[places] != sources)
        return sources[kept], keys[places][kept]


def _updated(known: Mirror, field: str, shards: Shards, sequence: int) -> Mirror:
    changed, keys, values = array("q"), array("q"), array("q")
    for entry in shards.entries(f"sequence:{{{known.sequence} TO *]", [], f"key,{field}"):
        held = entry.get(field, [])
        distinct = set(held) if isinstance(held, list) else {held}
        changed.append(entry["key"])
        keys.extend([entry["key"]] * len(distinct))
        values.extend(distinct)
    stays = ~np.isin(known.keys, changed)
    all_keys = np.concatenate([known.keys[stays], keys])
    order = np.argsort(all_keys, kind="stable")
    all_values = np.concatenate([known.values[stays], values])
    return Mirror(all_keys[order], all_values[order], shards.name, sequence)
