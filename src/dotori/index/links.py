"""Turn the ids in the documents' `links` into pairs of keys."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from dotori.index.segments.live import LiveSegment
from dotori.index.segments.segment import Segment
from dotori.model.documents import LINKS

Keys = NDArray[np.int64]
Hashes = NDArray[np.uint64]

# Ids meet as hashes, kept for each segment, so a write reads only the strings that it added.
_hashed: WeakKeyDictionary[Segment, tuple[Hashes, Hashes]] = WeakKeyDictionary()


def resolved_links(parts: Sequence[LiveSegment]) -> tuple[Keys, Keys]:
    """Sources and targets. A link to its own document, or to no document, is left out."""
    sources, targets = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    linking = [(part, column) for part in parts if (column := part.segment.column(LINKS))]
    if linking:
        ids = np.concatenate([_hashes(part.segment)[0][part.live_mask()] for part in parts])
        keys = np.concatenate([part.segment.keys[part.live_mask()] for part in parts])
        order = np.argsort(ids)
    for part, column in linking:
        named = _hashes(part.segment)[1]
        places = order[np.searchsorted(ids, named, sorter=order).clip(max=len(ids) - 1)]
        source = part.segment.keys[column.rows]
        target = np.where(ids[places] == named, keys[places], -1)[column.codes]
        kept = part.live_mask()[column.rows] & (target >= 0) & (target != source)
        sources.append(source[kept])
        targets.append(target[kept])
    return np.concatenate(sources), np.concatenate(targets)


def _hashes(segment: Segment) -> tuple[Hashes, Hashes]:
    """Of each row's id, and of each distinct value of its links."""
    if segment not in _hashed:
        column = segment.column(LINKS)
        named = map(str, column.values if column else ())
        ids = segment.ids_at(np.arange(segment.row_count))
        _hashed[segment] = _hashed_ids(ids), _hashed_ids(named)
    return _hashed[segment]


def _hashed_ids(ids: Iterable[str]) -> Hashes:
    # A column holds its strings composed, whatever the documents had.
    composed = (normalize("NFC", id).encode() for id in ids)
    return np.fromiter(map(xxh3_64_intdigest, composed), np.uint64)
