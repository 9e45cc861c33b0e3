"""How often a few candidates hold each clause, field by field."""

from collections.abc import Sequence

import numpy as np

from dotori.index.matching.handles import by_segment
from dotori.index.matching.matcher import Matcher
from dotori.index.postings.layout import FIELD_SHIFT, MAX_ROW, POSITION_BITS, Records
from dotori.index.postings.lengths import lengths_at
from dotori.model.retrieval import Candidates, FieldCounts


def field_counts(
    matchers: Sequence[Matcher], cursors: Sequence[Records], clauses: int, candidates: Candidates
) -> dict[str, FieldCounts]:
    size = len(candidates.keys)
    found: dict[str, FieldCounts] = {}
    for place, rows, indexes in by_segment(candidates):
        segment = matchers[place].segment
        run = matchers[place].occurrences(cursors[place], rows, pooled=False)
        fields = run.occurrences >> FIELD_SHIFT
        columns = indexes[rows.searchsorted(run.occurrences >> POSITION_BITS & MAX_ROW)]
        cells = run.terms * np.int64(size) + columns
        for field in np.bincount(fields).nonzero()[0].tolist():
            name = segment.fields[field].name
            if name not in found:
                average = _average_length(matchers, name)
                found[name] = FieldCounts(np.zeros((clauses, size)), np.zeros(size), average)
            counts = np.bincount(cells[fields == field], minlength=clauses * size)
            frequencies, lengths, _ = found[name]
            frequencies += counts.reshape(clauses, size)
            held = frequencies.sum(axis=0)[indexes] > 0
            lengths[indexes[held]] = lengths_at(segment.lengths, field, rows[held])
    return found


def _average_length(matchers: Sequence[Matcher], name: str) -> float:
    documents = words = 0
    for matcher in matchers:
        if (number := matcher.segment.field_numbers.get(name)) is not None:
            facts = matcher.part.fields[number]
            documents, words = documents + facts.documents, words + facts.words
    return words / max(documents, 1)
