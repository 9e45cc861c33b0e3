"""Analyse batches of documents into a draft segment."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis import Analyzer
from dotori.analysis.batch import BatchAnalyzer
from dotori.index.postings.layout import FIELD_SHIFT, MAX_POSITION, POSITION_BITS
from dotori.index.postings.lengths import FieldLengths
from dotori.index.postings.writer import Run
from dotori.index.segments.draft import MAX_FIELDS, MAX_OCCURRENCES, MAX_ROWS, Draft, FieldDraft
from dotori.model.documents import LINKS, UNINDEXED, Document, Scalar, leaves

ITEM_GAP = 32
"""Positions between the items of a list, so that no phrase or proximity spans two of them."""

# An id is searched if it looks like a product code. Short numbers would hijack years and sizes.
_CODE = re.compile(r"(?=\D*+\d)(?:(?=[\d_.-]*+[A-Za-z])[\w.-]{2,40}+|[\d-]{5,40}+)", re.ASCII)
_PLAIN = frozenset({str, int, float, bool})
_CODE_SIGNS = str.maketrans("", "", "-_")


class SegmentBuilder:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = BatchAnalyzer(analyzer)
        self._occurrences = 0
        self.draft = Draft(self._analyzer.terms)

    def finish(self) -> Draft:
        self.draft.tallies.append(self._analyzer.tally())
        return self.draft

    @property
    def is_full(self) -> bool:
        return (
            self._occurrences >= MAX_OCCURRENCES
            or len(self.draft.keys) >= MAX_ROWS
            or len(self.draft.fields) >= MAX_FIELDS
        )

    def add(self, keys: list[int], sequences: list[int], documents: list[Document]) -> None:
        for name, cells in _by_field(documents, len(self.draft.keys)).items():
            field = self.draft.field_named(name)
            if name == "id":
                self._add_ids(field, cells.rows, cells.values)
            elif name != LINKS and str in cells.kinds:
                self._add_texts(field, *_texts_among(cells))
            if field.column is not None:
                field.column.add(cells.rows, cells.values)
        self.draft.keys += keys
        self.draft.sequences += sequences

    def _add_ids(self, field: FieldDraft, rows: NDArray[np.int64], ids: list[str]) -> None:
        self.draft.ids += ids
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
        if (starts + tokens.widths).max() <= MAX_POSITION:
            occurrences = np.repeat(cells + starts, tokens.counts)
            occurrences += tokens.positions
        else:
            positions = np.repeat(starts, tokens.counts) + tokens.positions
            occurrences = np.repeat(cells, tokens.counts) + positions.clip(max=MAX_POSITION)
        field.runs.append(Run(tokens.terms, occurrences))
        self._occurrences += len(occurrences)

        has_tokens = np.add.reduceat(tokens.counts, firsts) > 0
        # A text of particles alone has bigrams and no words. Length 0 would mean that it is absent.
        words = np.add.reduceat(tokens.lengths, firsts).clip(min=1)
        field.add_lengths(FieldLengths(distinct_rows[has_tokens], words[has_tokens]))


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
