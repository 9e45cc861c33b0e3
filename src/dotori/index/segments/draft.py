"""A segment in memory, on its way to a file. Building and merging both fill one."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dotori.analysis.batch import Tally
from dotori.analysis.numbering import Numbering
from dotori.analysis.sorting import in_order
from dotori.analysis.strings import Text, joined, strings_in
from dotori.index.columns.builder import ColumnBuilder
from dotori.index.postings.layout import MAX_ROW
from dotori.index.postings.lengths import FieldLengths, pack_lengths, unpack_lengths
from dotori.index.postings.prefixed import pack_prefixed
from dotori.index.postings.writer import Run, RunSpace, count_occurrences, write_postings
from dotori.index.segments.file import FileEntry, write_file
from dotori.index.segments.narrow import narrowed, steps_of
from dotori.index.vocabulary.words import pack_words, summed

# A segment is inverted in memory, at about 20 bytes an occurrence. These bound that memory.
MAX_OCCURRENCES = 2**25
MAX_ROWS = MAX_ROW // 2
MAX_TERMS = 2**21
MAX_FIELDS = 100_000

# Prose gets no column, which would only copy the store. A filter on it reads the store once.
_PROSE_WORDS_PER_ROW = 16
_PROSE_WORDS = 100_000
_FEW_ROWS = 1_000


class FieldFacts(NamedTuple):
    name: str
    documents: int
    """The rows with text in this field."""
    words: int


@dataclass
class FieldDraft:
    number: int
    runs: list[Run] = field(default_factory=list)
    lengths: list[FieldLengths] = field(default_factory=list)
    column: ColumnBuilder | None = field(default_factory=ColumnBuilder)
    _rows: int = 0
    _words: int = 0

    def add_lengths(self, lengths: FieldLengths) -> None:
        self.lengths.append(lengths)
        self._rows += len(lengths.rows)
        self._words += int(lengths.words.sum())
        if self._words > max(_PROSE_WORDS, _PROSE_WORDS_PER_ROW * self._rows):
            self.column = None

    def all_lengths(self) -> FieldLengths:
        nothing = FieldLengths(np.empty(0, np.int64), np.empty(0, np.int64))
        return FieldLengths._make(map(np.concatenate, zip(nothing, *self.lengths, strict=True)))


@dataclass
class Draft:
    terms: Numbering = field(default_factory=Numbering)
    tallies: list[Tally] = field(default_factory=list)
    fields: dict[str, FieldDraft] = field(default_factory=dict)
    space: RunSpace = field(default_factory=RunSpace)
    row_count: int = 0
    _ids: list[Text] = field(default_factory=list)
    _keys: list[NDArray[np.int64]] = field(default_factory=list)
    _sequences: list[NDArray[np.int64]] = field(default_factory=list)

    def add_rows(self, ids: Sequence[str], keys: ArrayLike, sequences: ArrayLike) -> None:
        self._ids.append(joined(ids))
        self._keys.append(np.asarray(keys, np.int64))
        self._sequences.append(np.asarray(sequences, np.int64))
        self.row_count += len(ids)

    def field_named(self, name: str) -> FieldDraft:
        if name not in self.fields:
            self.fields[name] = FieldDraft(len(self.fields))
        return self.fields[name]

    def write(self, folder: Path) -> FileEntry:
        """Write the segment's file. This uses the draft up."""
        row_count = self.row_count
        lengths = pack_lengths(self._field_and_document_lengths(), row_count)
        runs = [run for draft in self.fields.values() for run in draft.runs]
        for draft in self.fields.values():
            draft.runs.clear()
        self.space = RunSpace()
        counts = count_occurrences(runs, len(self.terms))
        # A merge leaves behind the terms of deleted documents.
        terms, order = in_order(self.terms.strings(), np.flatnonzero(counts))
        place_of_term = np.zeros(len(counts), np.uint32)
        place_of_term[order] = np.arange(len(order))
        keys = np.concatenate(self._keys)
        in_disorder = (keys[1:] < keys[:-1]).any()

        # The kernels need no GIL, so they run beside the packing of the strings.
        with ThreadPoolExecutor(1) as beside:
            write = partial(write_postings, runs, counts, order, lengths, row_count)
            postings = beside.submit(write).result if row_count > _FEW_ROWS else write
            words = pack_words(self._tally(counts > 0, place_of_term))
            ids = pack_prefixed(strings_in(np.concatenate(self._ids)))
            dictionary = pack_prefixed(terms)
        arrays: dict[str, NDArray[Any]] = {
            **_named("keys", steps_of(keys)),
            **_named("sequences", steps_of(np.concatenate(self._sequences))),
            "rows_by_key": np.argsort(keys if in_disorder else [], kind="stable").astype(np.uint32),
            **_named("ids", ids),
            **_named("dictionary", dictionary),
            **_named("words.spellings", words.spellings),
            **_named("words.terms", steps_of(words.terms)),
            **_named("words.counts", narrowed(words.counts)),
            **_named("words.initials", words.initials),
            "words.initialled": words.initialled,
            **_named("lengths", lengths),
            **_named("postings", postings()),
        }
        fields = []
        for name, draft in [*self.fields.items(), ("", FieldDraft(-1, column=None))]:
            rows, sizes = unpack_lengths(lengths, draft.number)
            fields.append(tuple(FieldFacts(name, len(rows), int(sizes.sum()))))
            if draft.column is not None:
                arrays |= _named(f"column{draft.number}", draft.column.finish(row_count))
        facts = {"rows": row_count, "occurrences": int(counts.sum()), "fields": fields}
        facts |= {"terms": len(order), "key_range": [int(keys.min()), int(keys.max())]}
        return write_file(folder, "segment", facts, arrays)

    def _tally(self, is_used: NDArray[np.bool_], place_of_term: NDArray[np.uint32]) -> Tally:
        words, terms, counts = summed(self.tallies)
        return Tally(words, place_of_term[terms], counts * is_used[terms])

    def _field_and_document_lengths(self) -> list[FieldLengths]:
        fields = [draft.all_lengths() for draft in self.fields.values()]
        totals = np.zeros(self.row_count, np.int64)
        for name, (rows, words) in zip(self.fields, fields, strict=True):
            if name != "id":
                totals[rows] += words
        rows = np.flatnonzero(totals)
        return [*fields, FieldLengths(rows, totals[rows])]


def _named(prefix: str, arrays: Any) -> dict[str, NDArray[Any]]:
    named: dict[str, NDArray[Any]] = {}
    for name, part in arrays._asdict().items():
        path = f"{prefix}.{name}"
        named |= _named(path, part) if isinstance(part, tuple) else {path: np.atleast_1d(part)}
    return named
