"""Score one row in plain Python, and show the working."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dotori.index.matching.formulas import saturation
from dotori.index.matching.matcher import Matcher
from dotori.index.postings.layout import Record, Records
from dotori.index.postings.lengths import lengths_at
from dotori.model.conditions import Terms
from dotori.model.explanation import Explanation
from dotori.model.retrieval import Scoring


class WeightedClause(NamedTuple):
    terms: Terms
    weight: float
    idf: float


def explain_row(
    matcher: Matcher,
    cursors: Records,
    clauses: Sequence[WeightedClause],
    scoring: Scoring,
    row: int,
) -> Explanation:
    numbered = cursors.copy()
    numbered["clause"] = np.arange(len(cursors))
    run = matcher.occurrences(numbered, np.array([row]), pooled=False)
    frequencies = np.bincount(run.terms, minlength=len(cursors))
    offset, growth = saturation(scoring)
    nodes = []
    for number, (terms, weight, idf) in enumerate(clauses):
        found = np.flatnonzero((cursors["clause"] == number) & (frequencies > 0))
        parts = [_evidence(matcher, cursors[i], int(frequencies[i]), row) for i in found]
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
    return Explanation.sum(scoring.formula, sorted(nodes, key=lambda node: -node.value))


def _evidence(matcher: Matcher, cursor: Record, tf: int, row: int) -> Explanation:
    field, share = int(cursor["field"]), float(cursor["share"])
    weight, base, slope, column = matcher.table.norms[field].tolist()
    length = int(lengths_at(matcher.segment.lengths, column, np.array([row])).sum())
    details = {"tf": tf, "length": length, "field_weight": weight}
    if share != 1:
        details["variant_weight"] = share
    name = f"in {matcher.segment.fields[field].name}"
    return Explanation(name, share * weight * tf / (base + slope * length), (), details)


def _name(terms: Terms) -> str:
    # The others may come from documents that this reader is not allowed to see.
    shown = terms.terms[0] + (" and its variants" if len(terms.terms) > 1 else "")
    return f"{terms.field}:{shown}" if terms.field else shown
