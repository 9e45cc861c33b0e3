"""Score one row in plain Python, and show the working."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dotori.index.bitsets import from_rows
from dotori.index.matching.formulas import saturation
from dotori.index.postings.layout import Record, Records
from dotori.index.postings.lengths import lengths_at
from dotori.index.postings.reader import occurrences_in
from dotori.index.segments.segment import Segment
from dotori.model.conditions import Terms
from dotori.model.explanation import Explanation, sum_of
from dotori.model.retrieval import Scoring


class WeightedClause(NamedTuple):
    terms: Terms
    weight: float
    idf: float


def explain_row(
    segment: Segment,
    norms: Records,
    cursors: Records,
    clauses: Sequence[WeightedClause],
    scoring: Scoring,
    row: int,
) -> Explanation:
    numbered = cursors.copy()
    numbered["clause"] = np.arange(len(cursors))
    run = occurrences_in(segment.postings, numbered, from_rows(np.array([row]), segment.row_count))
    frequencies = np.bincount(run.terms, minlength=len(cursors))
    parts = []
    for number, clause in enumerate(clauses):
        found = np.flatnonzero((cursors["clause"] == number) & (frequencies > 0))
        held = [_evidence(segment, norms, cursors[i], int(frequencies[i]), row) for i in found]
        parts.append((clause, held))
    return explained(parts, scoring)


def explained(
    clauses: Sequence[tuple[WeightedClause, list[Explanation]]], scoring: Scoring
) -> Explanation:
    """Each clause comes with the evidence of each of its terms in each field."""
    offset, growth = saturation(scoring)
    nodes = []
    for (terms, weight, idf), parts in clauses:
        if not parts:
            continue
        if terms.rivals:
            parts = [max(parts, key=lambda part: part.value)]
        evidence = sum(part.value for part in parts)
        tf_part = evidence / (offset + growth * evidence)
        score = weight * idf * tf_part
        # Fields saturate together, so each gets the share of the score that its evidence has.
        shares = tuple(
            Explanation(p.name, score * p.value / evidence, (), p.details) for p in parts
        )
        details = {"idf": idf, "tf_part": tf_part, "query_weight": weight}
        nodes.append(Explanation(_name(terms), score, shares, details))
    return sum_of(scoring.formula, sorted(nodes, key=lambda node: -node.value))


def occurrence(
    field: str, tf: int, length: int, share: float, norm: Sequence[float]
) -> Explanation:
    weight, base, slope = norm
    details = {"tf": tf, "length": length, "field_weight": weight}
    if share != 1:
        details["variant_weight"] = share
    return Explanation(f"in {field}", share * weight * tf / (base + slope * length), (), details)


def _evidence(segment: Segment, norms: Records, cursor: Record, tf: int, row: int) -> Explanation:
    field, share = int(cursor["field"]), float(cursor["share"])
    *norm, column = norms[field].tolist()
    length = int(lengths_at(segment.lengths, column, np.array([row])).sum())
    return occurrence(segment.fields[field].name, tf, length, share, norm)


def _name(terms: Terms) -> str:
    # The others may come from documents that this reader is not allowed to see.
    shown = terms.terms[0] + (" and its variants" if len(terms.terms) > 1 else "")
    return f"{terms.field}:{shown}" if terms.field else shown
