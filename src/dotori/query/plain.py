"""What the planner comes to for a few ordinary words taken at face value, as most queries are."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from dotori.analysis import analyzer_for
from dotori.model.conditions import And, Condition, Phrase, Terms

_OPERATORS = frozenset({"AND", "OR", "NOT"})
_LONGEST_QUERY = 300
"""It bounds what is remembered, too."""

PlainPlan = tuple[dict[Terms, float], Condition | None]
"""The clauses and the condition of a `Retrieval`."""


def plain_plan(query: str, analysis: tuple[Any, ...], every_word: bool) -> PlainPlan | None:
    """None unless the query is only ASCII words, or only one phrase of them."""
    if len(query) > _LONGEST_QUERY:
        return None
    is_quoted = query[:1] == '"' == query[-1:]
    found = list(map(_reader(analysis), (query[1:-1] if is_quoted else query).split(" ")))
    if None in found:
        return None
    words = cast("list[Terms]", found)
    clauses = dict.fromkeys(words, 1.0)
    if len(clauses) < len(words):
        clauses = {terms: float(words.count(terms)) for terms in clauses}
    if is_quoted and len(words) > 1:
        return clauses, Phrase(tuple(zip(words, range(len(words)), strict=True)))
    return clauses, And(tuple(clauses)) if every_word and len(clauses) > 1 else None


@lru_cache(maxsize=8)
def _reader(analysis: tuple[Any, ...]) -> Callable[[str], Terms | None]:
    plain_term = analyzer_for(*analysis).plain_term

    @lru_cache(maxsize=20_000)
    def clause_of(word: str) -> Terms | None:
        term = None if word in _OPERATORS else plain_term(word)
        return None if term is None else Terms((term,))

    return clause_of
