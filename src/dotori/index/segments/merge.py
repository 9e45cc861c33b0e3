"""Join the live rows of some segments into one draft with no new analysis."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.batch import Tally
from dotori.analysis.strings import Strings
from dotori.index.bitsets import from_rows
from dotori.index.postings.dictionary import cursors_on_field
from dotori.index.postings.layout import FIELD_SHIFT, MAX_POSITION, MAX_ROW, POSITION_BITS
from dotori.index.postings.lengths import FieldLengths, unpack_lengths
from dotori.index.postings.prefixed import unpack_prefixed
from dotori.index.postings.reader import occurrences_in
from dotori.index.postings.writer import Run
from dotori.index.segments.draft import Draft, FieldDraft
from dotori.index.segments.live import LiveSegment
from dotori.index.segments.segment import Segment
from dotori.native import kernel


def merged(parts: Sequence[LiveSegment]) -> Draft:
    """The parts' live rows, in their order."""
    draft = Draft()
    for part in parts:
        segment, live = part.segment, part.live_mask()
        new_rows = np.cumsum(live) - 1 + draft.row_count
        new_terms = _add_terms(draft, segment)
        for number, (name, _, _) in enumerate(segment.fields):
            field = draft.field_named(name)
            _add_text(field, segment, number, live, new_rows, new_terms)
            _add_column(field, segment, name, live, new_rows)
        rows = np.flatnonzero(live)
        draft.add_rows(segment.ids_at(rows), segment.keys[rows], segment.sequences[rows])
    return draft


def _add_terms(draft: Draft, segment: Segment) -> NDArray[np.uint32]:
    numbers = draft.terms.number(unpack_prefixed(segment.dictionary)).astype(np.uint32)
    spellings, _, terms, counts, *_ = segment.words
    # A mapped array is read-only, and kernels would be compiled a second time for that.
    words = Strings(spellings.text.copy(), spellings.starts.copy())
    draft.tallies.append(Tally(words, numbers[terms], counts.astype(np.int64)))
    return numbers


def _add_text(
    field: FieldDraft,
    segment: Segment,
    number: int,
    live: NDArray[np.bool_],
    new_rows: NDArray[np.int64],
    new_terms: NDArray[np.uint32],
) -> None:
    rows, words = unpack_lengths(segment.lengths, number)
    rows, words = rows[live[rows]], words[live[rows]]
    if len(rows) == 0:
        return
    field.add_lengths(FieldLengths(new_rows[rows], words))
    cursors = cursors_on_field(segment.postings, number)
    within = from_rows(rows, segment.row_count)
    run = occurrences_in(segment.postings, cursors, within, expected=2 * int(words.sum()))
    _renumber(run, new_terms, field.number << FIELD_SHIFT | new_rows << POSITION_BITS)
    field.runs.append(run)


@kernel
def _renumber(run: Run, new_terms: NDArray[np.uint32], new_cells: NDArray[np.int64]) -> None:
    for index, old in enumerate(run.occurrences):
        run.terms[index] = new_terms[run.terms[index]]
        run.occurrences[index] = new_cells[old >> POSITION_BITS & MAX_ROW] | old & MAX_POSITION


def _add_column(
    field: FieldDraft,
    segment: Segment,
    name: str,
    live: NDArray[np.bool_],
    new_rows: NDArray[np.int64],
) -> None:
    if not segment.stores_column(name):
        field.column = None
    if field.column is not None and (column := segment.column(name)):
        kept = live[column.rows]
        values = np.array(column.values, object)[column.codes[kept]]
        field.column.add(new_rows[column.rows[kept]], values.tolist())
