"""How often a few candidates hold each clause, field by field."""

import numpy as np

from dotori.index.bitsets import from_rows
from dotori.index.matching.handles import by_segment
from dotori.index.matching.scored import ScoredSegments
from dotori.index.postings.layout import FIELD_SHIFT, MAX_ROW, POSITION_BITS, Records
from dotori.index.postings.lengths import lengths_at
from dotori.index.postings.reader import occurrences_in
from dotori.model.retrieval import Candidates, FieldCounts


def field_counts(
    scored: ScoredSegments, cursors: Records, clauses: int, candidates: Candidates
) -> dict[str, FieldCounts]:
    size = len(candidates.keys)
    found: dict[str, FieldCounts] = {}
    for place, rows, indexes in by_segment(candidates):
        segment = scored.segments[place]
        own = cursors[slice(*cursors["place"].searchsorted((place, place + 1)))]
        run = occurrences_in(segment.postings, own, from_rows(rows, segment.row_count))
        fields = run.occurrences >> FIELD_SHIFT
        columns = indexes[rows.searchsorted(run.occurrences >> POSITION_BITS & MAX_ROW)]
        cells = run.terms * np.int64(size) + columns
        for field in np.bincount(fields).nonzero()[0].tolist():
            name = segment.fields[field].name
            if name not in found:
                average = scored.average_lengths[name]
                found[name] = FieldCounts(np.zeros((clauses, size)), np.zeros(size), average)
            counts = np.bincount(cells[fields == field], minlength=clauses * size)
            frequencies, lengths, _ = found[name]
            frequencies += counts.reshape(clauses, size)
            held = frequencies.sum(axis=0)[indexes] > 0
            lengths[indexes[held]] = lengths_at(segment.lengths, field, rows[held])
    return found
