"""Analyse batches of documents into a draft segment."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis import Analyzer
from dotori.analysis.batch import BatchAnalyzer, Tokens
from dotori.index.postings.layout import FIELD_SHIFT, MAX_POSITION, POSITION_BITS
from dotori.index.postings.lengths import FieldLengths
from dotori.index.postings.writer import Run
from dotori.index.segments.draft import (
    MAX_FIELDS,
    MAX_OCCURRENCES,
    MAX_ROWS,
    MAX_TERMS,
    Draft,
    FieldDraft,
)
from dotori.model.documents import LINKS, UNINDEXED, Document, Scalar, leaves
from dotori.native import kernel

ITEM_GAP = 32
"""Positions between the items of a list, so that no phrase or proximity spans two of them."""

# An id is searched if it looks like a product code. Short numbers would hijack years and sizes.
_CODE = re.compile(r"(?=\D*+\d)(?:(?=[\d_.-]*+[A-Za-z])[\w.-]{2,40}+|[\d-]{5,40}+)", re.ASCII)
_PLAIN = frozenset({str, int, float, bool})
_CODE_SIGNS = str.maketrans("", "", "-_")


class SegmentBuilder:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = BatchAnalyzer(analyzer)
        self.draft = Draft(self._analyzer.terms)

    def finish(self) -> Draft:
        self.draft.tallies.append(self._analyzer.tally())
        return self.draft

    @property
    def is_full(self) -> bool:
        return (
            self.draft.space.used >= MAX_OCCURRENCES
            or self.draft.row_count >= MAX_ROWS
            or self._analyzer.remembered >= MAX_TERMS
            or len(self.draft.fields) >= MAX_FIELDS
        )

    def add(self, keys: list[int], sequences: list[int], documents: list[Document]) -> None:
        fields = _by_field(documents, self.draft.row_count)
        for name, cells in fields.items():
            field = self.draft.field_named(name)
            if name == "id":
                self._add_ids(field, cells.rows, cells.values)
            elif name != LINKS and str in cells.kinds:
                self._add_texts(field, *_texts_among(cells))
            if field.column is not None:
                field.column.add(cells.rows, cells.values)
        self.draft.add_rows(fields["id"].values, keys, sequences)

    def _add_ids(self, field: FieldDraft, rows: NDArray[np.int64], ids: list[str]) -> None:
        field.column = None
        is_code, codes = searched_ids(ids)
        self._add_texts(field, rows[is_code], codes)

    def _add_texts(self, field: FieldDraft, rows: NDArray[np.int64], texts: Sequence[str]) -> None:
        if not texts:
            return
        tokens = self._analyzer.analyze(texts)
        distinct_rows, firsts, items = np.unique(rows, return_index=True, return_counts=True)
        spans = tokens.widths + ITEM_GAP
        starts = np.cumsum(spans) - spans
        starts -= np.repeat(starts[firsts], items)
        cells = field.number << FIELD_SHIFT | rows << POSITION_BITS
        field.runs.append(run := self.draft.space.take(len(tokens.terms)))
        _place(tokens, cells, starts, run)

        has_tokens = np.add.reduceat(tokens.counts, firsts) > 0
        # A text of particles alone has bigrams and no words. Length 0 would mean that it is absent.
        words = np.add.reduceat(tokens.lengths, firsts).clip(min=1)
        field.add_lengths(FieldLengths(distinct_rows[has_tokens], words[has_tokens]))


@kernel
def _place(tokens: Tokens, cells: NDArray[np.int64], starts: NDArray[np.int64], out: Run) -> None:
    """Make occurrences of the tokens, from each text's field and row, and its first position."""
    end = 0
    for text, count in enumerate(tokens.counts):
        first, end = end, end + count
        for token in range(first, end):
            position = min(starts[text] + tokens.positions[token], MAX_POSITION)
            out.terms[token], out.occurrences[token] = tokens.terms[token], cells[text] | position


def searched_ids(ids: Sequence[str]) -> tuple[list[bool], list[str]]:
    """Which ids are searched, and the text of each of those."""
    is_code = list(map(bool, map(_CODE.fullmatch, ids)))
    return is_code, "\n".join(compress(ids, is_code)).translate(_CODE_SIGNS).lower().split()


class _Cells(NamedTuple):
    rows: NDArray[np.int64]
    values: list[Any]
    kinds: set[type]


def _texts_among(cells: _Cells) -> tuple[NDArray[np.int64], list[str]]:
    if cells.kinds == {str}:
        return cells.rows, cells.values
    is_text = list(map(isinstance, cells.values, repeat(str)))
    return cells.rows[is_text], list(compress(cells.values, is_text))


def _by_field(documents: list[Document], first_row: int) -> dict[str, _Cells]:
    """Each field's rows and values, as `flatten` gives them."""
    every_row = np.arange(first_row, first_row + len(documents))
    # Most fields have one plain value in every document. Those take no loop in Python.
    fields = {}
    for name in documents[0]:
        if "." not in name and name not in UNINDEXED and name in documents[-1]:
            column = list(map(dict.get, documents, repeat(name)))
            if _PLAIN.issuperset(kinds := set(map(type, column))):
                fields[name] = _Cells(every_row, column, kinds)
    if sum(map(len, documents)) == len(fields) * len(documents):
        return fields

    others: dict[str, tuple[list[int], list[Scalar]]] = defaultdict(lambda: ([], []))
    skipped = UNINDEXED | fields.keys()
    for row, document in enumerate(documents, first_row):
        for name, value in document.items():
            if name not in skipped:
                for dotted, leaf in (
                    ((name, value),) if type(value) in _PLAIN else leaves(name, value)
                ):
                    rows, values = others[dotted]
                    rows.append(row)
                    values.append(leaf)
    for name, (rows, values) in others.items():
        fields[name] = _Cells(np.array(rows), values, set(map(type, values)))
    return fields
