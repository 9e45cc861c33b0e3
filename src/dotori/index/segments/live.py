"""A segment together with its deletions at one moment."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, from_mask
from dotori.index.postings.lengths import lengths_at
from dotori.index.segments.draft import FieldFacts
from dotori.index.segments.file import ArrayFile, FileEntry, write_file
from dotori.index.segments.segment import Segment


class LiveSegment:
    def __init__(self, folder: Path, segment: Segment, deletions: FileEntry | None = None) -> None:
        self.segment = segment
        self.deletions = deletions
        self._folder = folder
        self._file = deletions and ArrayFile(folder, deletions)
        self.size: int = segment.row_count - (self._file.facts["deleted"] if self._file else 0)
        self._counted: dict[bytes, NDArray[np.int32]] = {}

    @cached_property
    def live(self) -> NDArray[np.bool_] | None:
        """For each row, whether it is still there. None if they all are."""
        if self._file is None:
            return None
        bits = np.unpackbits(self._file.array("live"), count=self.segment.row_count)
        return bits.view(np.bool_)

    @cached_property
    def rows(self) -> Bits:
        """The rows that are still there."""
        return from_mask(self.live_mask())

    def counted(self, searched: NDArray[np.bool_]) -> NDArray[np.int32]:
        """Room to remember how many live rows hold each term in some fields."""
        if (fields := searched.tobytes()) not in self._counted:
            self._counted[fields] = np.zeros(len(self.segment.postings.terms), np.int32)
        return self._counted[fields]

    def live_mask(self) -> NDArray[np.bool_]:
        """A new array, which the caller may change."""
        return np.ones(self.segment.row_count, np.bool_) if self.live is None else self.live.copy()

    @cached_property
    def fields(self) -> list[FieldFacts]:
        """The facts of each field, and last of whole documents, without the deleted rows."""
        facts = [*self.segment.fields, self.segment.whole]
        if self.live is None:
            return facts
        deleted = np.flatnonzero(~self.live)
        gone = (lengths_at(self.segment.lengths, column, deleted) for column in range(len(facts)))
        return [
            FieldFacts(name, documents - len(lengths), words - int(lengths.sum()))
            for (name, documents, words), lengths in zip(facts, gone, strict=True)
        ]

    def verify(self) -> None:
        """Check now everything that would otherwise be checked on first use."""
        self.segment.verify()
        if self._file:
            self._file.verify()

    def without_keys(self, keys: NDArray[np.int64]) -> "LiveSegment":
        return self.without_rows(self.segment.rows_of(keys))

    def without_rows(self, rows: NDArray[np.integer]) -> "LiveSegment":
        """This segment with some more rows deleted, in a new bitmap file."""
        if len(rows) == 0 or (self.live is not None and not self.live[rows].any()):
            return self
        live = self.live_mask()
        live[rows] = False
        facts = {"deleted": len(live) - int(np.count_nonzero(live))}
        entry = write_file(self._folder, "deletions", facts, {"live": np.packbits(live)})
        return LiveSegment(self._folder, self.segment, entry)
