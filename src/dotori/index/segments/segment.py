"""An open segment file. Each part is mapped and checked when it is first used."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import Strings
from dotori.index.columns.builder import ColumnBuilder
from dotori.index.columns.column import Column, ColumnArrays
from dotori.index.postings.heads import Heads, heads_at
from dotori.index.postings.layout import BLOCK, LENGTH_COLUMN, TERM, Lengths, Postings
from dotori.index.postings.prefixed import Prefixed, prefixed_at
from dotori.index.postings.strings import heads_of
from dotori.index.segments.draft import FieldFacts
from dotori.index.segments.file import ArrayFile, FileEntry
from dotori.index.segments.narrow import Narrow, widened
from dotori.index.vocabulary.words import Words
from dotori.model.documents import Document, Scalar, flatten

LoadVersions = Callable[[Sequence[int]], dict[int, Document]]

_VERSIONS_AT_ONCE = 2_000


class Segment:
    def __init__(self, folder: Path, entry: FileEntry, load_versions: LoadVersions) -> None:
        self.entry = entry
        self._file = ArrayFile(folder, entry)
        self._load_versions = load_versions
        self._columns: dict[str, Column] = {}
        self.row_count: int = self._file.facts["rows"]
        self.occurrence_count: int = self._file.facts["occurrences"]
        self.term_count: int = self._file.facts["terms"]
        *self.fields, self.whole = map(FieldFacts._make, self._file.facts["fields"])
        self.field_numbers = {facts.name: number for number, facts in enumerate(self.fields)}
        self.boosts: tuple[object, NDArray[np.float64], float] | None = None
        """The boosts last asked for, the value of each row, and the greatest."""

    @cached_property
    def keys(self) -> NDArray[np.int64]:
        return self._widened("keys", self.row_count).cumsum()

    @cached_property
    def sequences(self) -> NDArray[np.int64]:
        return self._widened("sequences", self.row_count).cumsum()

    @cached_property
    def dictionary(self) -> Prefixed:
        return self._prefixed("dictionary")

    @cached_property
    def heads(self) -> Heads:
        return heads_at(self.dictionary.text, self.dictionary.groups[:-1] + 1)

    @cached_property
    def words(self) -> Words:
        spellings = self._strings("words.spellings")
        return Words(
            spellings,
            heads_of(spellings),
            self._widened("words.terms", spellings.size).cumsum().astype(np.uint32),
            self._widened("words.counts", spellings.size).astype(np.uint32),
            self._strings("words.initials"),
            self._file.array("words.initialled"),
        )

    @cached_property
    def postings(self) -> Postings:
        array = self._file.array
        return Postings(
            array("postings.terms", TERM),
            array("postings.blocks", BLOCK),
            array("postings.data"),
            self.row_count,
        )

    @cached_property
    def lengths(self) -> Lengths:
        array = self._file.array
        return Lengths(
            array("lengths.columns", LENGTH_COLUMN), array("lengths.values"), array("lengths.rows")
        )

    @cached_property
    def ids(self) -> Prefixed:
        return self._prefixed("ids")

    def ids_at(self, rows: NDArray[np.int64]) -> list[str]:
        return prefixed_at(self.ids, rows)

    def terms_at(self, numbers: NDArray[np.integer]) -> list[str]:
        return prefixed_at(self.dictionary, numbers.astype(np.int64))

    def verify(self) -> None:
        self._file.verify()

    def rows_of(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """The rows of those of the keys that this segment has.

        A document that changed while the segment was built has several. Only its last can be live.
        """
        least, greatest = self._file.facts["key_range"]
        keys = keys[(least <= keys) & (keys <= greatest)]
        if len(keys) == 0:
            return np.empty(0, np.int64)
        rows, sorted_keys = self._by_key
        places = np.searchsorted(sorted_keys, keys, side="right") - 1
        places = places[sorted_keys[places] == keys]
        return np.asarray(rows[places] if len(rows) else places, np.int64)

    def stores_column(self, field: str) -> bool:
        return f"column{self.field_numbers[field]}.codes" in self._file

    def column(self, field: str) -> Column | None:
        if field not in self.field_numbers:
            return None
        if field not in self._columns:
            self._columns[field] = Column(self._column_arrays(field), self.row_count)
        return self._columns[field]

    @cached_property
    def _by_key(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """No rows are listed if the keys ascend as they are."""
        rows = self._file.array("rows_by_key")
        return rows, self.keys[rows] if len(rows) else self.keys

    def _widened(self, name: str, count: int) -> NDArray[np.int64]:
        parts = (self._file.array(f"{name}.{part}") for part in Narrow._fields)
        return widened(Narrow._make(parts), count)

    def _prefixed(self, name: str) -> Prefixed:
        text, groups, longest = (self._file.array(f"{name}.{part}") for part in Prefixed._fields)
        return Prefixed(text, groups, longest.item())

    def _strings(self, name: str) -> Strings:
        return Strings(self._file.array(f"{name}.text"), self._file.array(f"{name}.starts"))

    def _column_arrays(self, field: str) -> ColumnArrays:
        if self.stores_column(field):
            names = (f"column{self.field_numbers[field]}.{part}" for part in ColumnArrays._fields)
            return ColumnArrays._make(map(self._file.array, names))
        builder = ColumnBuilder()
        if field == "id":
            rows = np.arange(self.row_count)
            builder.add(rows, self.ids_at(rows))
        else:
            cells = list(self._stored_values(field))
            builder.add(np.array([row for row, _ in cells], np.int64), [v for _, v in cells])
        return builder.finish(self.row_count)

    def _stored_values(self, field: str) -> Iterator[tuple[int, Scalar]]:
        for first in range(0, self.row_count, _VERSIONS_AT_ONCE):
            sequences = self.sequences[first : first + _VERSIONS_AT_ONCE].tolist()
            documents = self._load_versions(sequences)
            for row, sequence in enumerate(sequences, first):
                for name, value in flatten(documents.get(sequence, {})):
                    if name == field:
                        yield row, value
