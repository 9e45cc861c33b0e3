"""An immutable, memory-mapped file of passage vectors, stored cell by cell."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dotori.index.segments.file import ArrayFile, FileEntry, write_file
from dotori.vectors import scan
from dotori.vectors.cells import blocks, cells_for
from dotori.vectors.codes import Codes

Integers = NDArray[np.int64]


class Rows(NamedTuple):
    """A vector for each passage, with its document's key and the digest of its text."""

    keys: Integers
    digests: Integers
    codes: Codes
    changed: Integers
    """The keys whose rows in earlier segments no longer count. Some may have no rows here."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Of a key that is in several parts, only the last one's rows stay."""
        kept: list[Rows] = []
        for part, stale in zip(parts, superseded(parts), strict=True):
            live = np.flatnonzero(stale == 0) if stale.any() else slice(None)
            kept.append(
                Rows(part.keys[live], part.digests[live], part.codes.take(live), part.changed)
            )
        filled = [part for part in kept if len(part.keys)] or kept[-1:]
        return cls(
            np.concatenate([part.keys for part in filled]),
            np.concatenate([part.digests for part in filled]),
            Codes.joined(part.codes for part in filled),
            np.unique(np.concatenate([part.changed for part in parts])),
        )


def superseded(parts: Sequence["Rows | Segment"]) -> list[NDArray[np.bool_]]:
    """For each part, which of its rows a later part replaces or deletes."""
    size = 1 + max((int(part.changed.max(initial=0)) for part in parts), default=0)
    changed_later = np.zeros(size, np.bool_)
    masks = []
    for part in reversed(parts):
        masks.append(changed_later[part.keys])
        changed_later[part.changed] = True
    return masks[::-1]


class Segment:
    def __init__(self, folder: Path, entry: FileEntry) -> None:
        self.entry = entry
        self._file = ArrayFile(folder, entry)
        self._is_verified = False
        self.dimensions: int = self._file.facts["dimensions"]
        self.keys: Integers = self._file.array("keys")
        self.changed: Integers = self._file.array("changed")
        self.sum: NDArray[np.float32] = self._file.array("sum")

    @classmethod
    def write(cls, folder: Path, rows: Rows) -> Self:
        cells = cells_for(rows.codes, rows.keys)
        order = np.argsort(cells.of_row, kind="stable")
        keys, codes, centres = rows.keys[order], rows.codes.take(order), Codes.of(cells.centres)
        nothing = np.zeros(codes.coarse.shape[1], np.float32)
        arrays: dict[str, NDArray[Any]] = {
            "keys": keys,
            "rows_by_key": np.argsort(keys, kind="stable"),
            "digests": rows.digests[order],
            "changed": rows.changed,
            **codes._asdict(),
            "sum": sum((vectors.sum(axis=0) for _, vectors in blocks(codes)), nothing),
            "starts": np.searchsorted(cells.of_row[order], np.arange(len(cells.slack) + 1)),
            "centres": centres.coarse,
            "centre_scales": centres.scales,
            "slack": cells.slack,
        }
        flat = {name: array.ravel() for name, array in arrays.items()}
        return cls(folder, write_file(folder, "vectors", {"dimensions": len(nothing)}, flat))

    @cached_property
    def codes(self) -> Codes:
        count, width = len(self.keys), self.dimensions
        coarse, fine, scales = map(self._file.array, Codes._fields)
        return Codes(coarse.reshape(count, width), fine.reshape(count, (width + 1) // 2), scales)

    @property
    def digests(self) -> Integers:
        return self._file.array("digests")

    def verify(self) -> None:
        """Check the whole file, once, so that no search can meet damage halfway."""
        if not self._is_verified:
            self._file.verify()
            self._is_verified = True

    def rows(self) -> Rows:
        return Rows(self.keys, self.digests, self.codes, self.changed)

    def search(
        self,
        query: scan.Query,
        allowed: NDArray[np.bool_],
        best: tuple[Integers, scan.Scores],
        exact: bool,
    ) -> None:
        """Improve on the best keys and scores so far, with the keys that are `allowed`."""
        cells = self._cells
        heap, bounds = np.empty(len(cells[1]), np.int64), np.empty(len(cells[1]), np.float32)
        scan.scan_cells(cells, (*self.codes, self.keys), query, allowed, exact, heap, bounds, *best)

    def locate(self, keys: Integers) -> tuple[Integers, Integers]:
        """The rows of some keys, and for each row the index of its key."""
        rows_by_key, ascending = self._by_key
        firsts = ascending.searchsorted(keys)
        counts = ascending.searchsorted(keys, "right") - firsts
        owners = np.repeat(np.arange(len(keys)), counts)
        places = np.arange(len(owners)) + (firsts - counts.cumsum() + counts)[owners]
        return rows_by_key[places], owners

    @cached_property
    def _cells(self) -> tuple[scan.Bytes, scan.Floats, scan.Floats, Integers]:
        array = self._file.array
        centres = array("centres").reshape(-1, self.dimensions)
        return centres, array("centre_scales"), array("slack"), array("starts")

    @cached_property
    def _by_key(self) -> tuple[Integers, Integers]:
        rows = self._file.array("rows_by_key")
        return rows, self.keys[rows]
