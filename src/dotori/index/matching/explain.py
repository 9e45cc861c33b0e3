"""Score one row in plain Python, and show the working."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dotori.index.matching.formulas import saturation
from dotori.index.matching.matcher import Matcher
from dotori.index.postings.layout import FIELD_SHIFT, Records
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
    run = matcher.occurrences(cursors, np.array([row]), pooled=False)
    offset, growth = saturation(scoring)
    nodes = []
    for number, (terms, weight, idf) in enumerate(clauses):
        fields = Counter((run.occurrences[run.terms == number] >> FIELD_SHIFT).tolist())
        if not fields:
            continue
        parts = list(_evidence_by_field(matcher, fields, row))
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


def _evidence_by_field(matcher: Matcher, fields: Counter[int], row: int) -> Iterator[Explanation]:
    for field, tf in fields.items():
        weight, base, slope, column = matcher.table.norms[field].tolist()
        length = int(lengths_at(matcher.segment.lengths, column, np.array([row])).sum())
        details = {"tf": tf, "length": length, "field_weight": weight}
        name = f"in {matcher.segment.fields[field].name}"
        yield Explanation(name, weight * tf / (base + slope * length), (), details)


def _name(terms: Terms) -> str:
    # The others may come from documents that this reader is not allowed to see.
    shown = terms.terms[0] + (" and its variants" if len(terms.terms) > 1 else "")
    return f"{terms.field}:{shown}" if terms.field else shown
