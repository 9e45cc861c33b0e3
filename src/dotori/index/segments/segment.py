"""An open segment file. Each part is mapped and checked when it is first used."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dotori.index.columns.builder import ColumnBuilder
from dotori.index.columns.column import Column, ColumnArrays
from dotori.index.postings.layout import BLOCK, LENGTH_COLUMN, LIST, TERM, Lengths, Postings
from dotori.index.postings.strings import Strings, unpack_strings
from dotori.index.segments.draft import FieldFacts
from dotori.index.segments.file import ArrayFile, FileEntry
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
        *self.fields, self.whole = map(FieldFacts._make, self._file.facts["fields"])
        self.field_numbers = {facts.name: number for number, facts in enumerate(self.fields)}
        self.boosts: tuple[object, NDArray[np.float64], float] | None = None
        """The boosts last asked for, the value of each row, and the greatest."""

    @cached_property
    def keys(self) -> NDArray[np.int64]:
        return self._file.array("keys")

    @cached_property
    def sequences(self) -> NDArray[np.int64]:
        return self._file.array("sequences")

    @cached_property
    def ids(self) -> Strings:
        return self._strings("ids")

    @cached_property
    def dictionary(self) -> Strings:
        return self._strings("dictionary")

    @cached_property
    def words(self) -> Words:
        array = self._file.array
        return Words(
            self._strings("words.spellings"),
            array("words.terms"),
            array("words.counts"),
            self._strings("words.initials"),
            array("words.initialled"),
        )

    @cached_property
    def postings(self) -> Postings:
        array = self._file.array
        return Postings(
            array("postings.terms", TERM),
            array("postings.lists", LIST),
            array("postings.blocks", BLOCK),
            array("postings.data"),
        )

    @cached_property
    def lengths(self) -> Lengths:
        array = self._file.array
        return Lengths(
            array("lengths.columns", LENGTH_COLUMN), array("lengths.values"), array("lengths.rows")
        )

    def identify(self, row: int) -> tuple[str, int]:
        """A row's id and sequence number."""
        text, starts, sequences = self._identities
        return str(text[starts[row] : starts[row + 1] - 1], "utf-8"), sequences[row]

    def verify(self) -> None:
        self._file.verify()

    def rows_of(self, keys: NDArray[np.int64]) -> NDArray[np.uint32]:
        """The rows of those of the keys that this segment has.

        A document that changed while the segment was built has several. Only its last can be live.
        """
        rows, sorted_keys = self._by_key
        places = np.searchsorted(sorted_keys, keys, side="right") - 1
        found: NDArray[np.uint32] = rows[places[sorted_keys[places] == keys]]
        return found

    def stores_column(self, field: str) -> bool:
        return f"column{self.field_numbers[field]}.codes" in self._file

    def column(self, field: str) -> Column | None:
        if field not in self.field_numbers:
            return None
        if field not in self._columns:
            self._columns[field] = Column(self._column_arrays(field), self.row_count)
        return self._columns[field]

    @cached_property
    def _identities(self) -> tuple[memoryview, memoryview, memoryview]:
        # A memoryview gives single items several times as fast as an array does.
        return self.ids.text.data, self.ids.starts.data, self.sequences.data

    @cached_property
    def _by_key(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        rows = self._file.array("rows_by_key")
        return rows, self.keys[rows]

    def _strings(self, name: str) -> Strings:
        return Strings(self._file.array(f"{name}.text"), self._file.array(f"{name}.starts"))

    def _column_arrays(self, field: str) -> ColumnArrays:
        if self.stores_column(field):
            names = (f"column{self.field_numbers[field]}.{part}" for part in ColumnArrays._fields)
            return ColumnArrays._make(map(self._file.array, names))
        builder = ColumnBuilder()
        if field == "id":
            builder.add(np.arange(self.row_count), unpack_strings(self.ids))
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
