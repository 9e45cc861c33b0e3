"""Our scores as Solr functions, so that no weight is baked into its index either.

Lucene's own BM25 saturates each field alone, rounds lengths, and counts replaced documents.
The formulas are in index/matching/formulas.py and ranking/signals.py.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from dotori.index.matching.explain import WeightedClause
from dotori.index.matching.formulas import saturation
from dotori.model.conditions import Terms
from dotori.model.retrieval import Boosts, Scoring
from dotori.model.signals import Signal
from dotori.model.values import SECONDS_PER_DAY
from dotori.solr.manifest import Manifest
from dotori.solr.syntax import among, field_name, term_token

TERMS_PER_GUARD = 16
_TINY = 1e-12


class Norm(NamedTuple):
    """An occurrence in a field is evidence of  weight / (base + slope * length)."""

    weight: float
    base: float
    slope: float
    field: str | None
    """Whose length counts. None is the whole document."""

    @classmethod
    def of(cls, field: str, scoring: Scoring, manifest: Manifest) -> "Norm":
        if scoring.formula != "bm25f":
            b = scoring.b * (scoring.formula == "bm25")
            return cls(1.0, max(1 - b, _TINY), b / manifest.average, None)
        b, average = scoring.b * (field not in scoring.any_length), manifest.averages.get(field, 1)
        return cls(scoring.weight(field) or 1.0, max(1 - b, _TINY), b / average, field)


def shares_of(terms: Terms) -> dict[str, float]:
    return dict(zip(terms.terms, terms.shares or [1.0] * len(terms.terms), strict=True))


def text_score(
    clauses: Iterable[tuple[WeightedClause, Mapping[str, list[str]]]],
    scoring: Scoring,
    manifest: Manifest,
) -> str:
    """Each clause comes with the terms that each field holds of it."""
    offset, growth = saturation(scoring)
    # e / (offset + growth * e), rearranged so that the evidence e is computed once.
    return _call(
        "sum",
        (
            f"div({weight * idf},sum({growth},div({max(offset, _TINY)},{evidence})))"
            for (terms, weight, idf), held in clauses
            if held and (evidence := _evidence(terms, held, scoring, manifest))
        ),
    )


def boosted(score: str, boosts: Boosts) -> str:
    return f"mul({score},{_call('sum', ['1', *map(_lift, boosts.signals)])})"


def _evidence(
    terms: Terms, held: Mapping[str, list[str]], scoring: Scoring, manifest: Manifest
) -> str:
    combine, shares = "max" if terms.rivals else "sum", shares_of(terms)

    def by_field() -> Iterator[str]:
        for field, found in held.items():
            weight, base, slope, measured = Norm.of(field, scoring, manifest)
            length = "length" if measured is None else field_name("length", measured)
            counted = _frequency(field, {term: weight * shares[term] for term in found}, combine)
            yield f"div({counted},linear({length},{slope},{base}))"

    return _call(combine, by_field())


def _frequency(field: str, weights: Mapping[str, float], combine: str) -> str:
    name, tokens = field_name("terms", field), list(map(term_token, weights))
    counts = [
        f"mul({w},termfreq({name},'{t}'))" for t, w in zip(tokens, weights.values(), strict=True)
    ]
    if len(counts) <= TERMS_PER_GUARD:
        return _call(combine, counts)
    # A prefix has hundreds of completions and a document few of them, so most groups are skipped.
    groups = (slice(at, at + TERMS_PER_GUARD) for at in range(0, len(counts), TERMS_PER_GUARD))
    guarded = (
        f"if(query{among(name, tokens[group])},{_call(combine, counts[group])},0)"
        for group in groups
    )
    return _call(combine, guarded)


def _lift(signal: Signal) -> str:
    if signal.reads == "rank":
        column = value = "rank"
    elif signal.reads == "number":
        column = value = f"field({field_name('numbers', signal.field)},max)"
    else:
        column = f"field({field_name('times', signal.field)},max)"
        value = f"sub({signal.day},div({column},{SECONDS_PER_DAY}))"
    falling = f"recip(max({value},0),1,{signal.midpoint},{signal.midpoint})"
    strength = falling if signal.falls else f"sub(1,{falling})"
    return f"if(exists({column}),mul({signal.lift},{strength}),0)"


def _call(function: str, arguments: Iterable[str]) -> str:
    listed = list(arguments)
    return f"{function}({','.join(listed)})" if listed[1:] else "".join(listed) or "0"
