"""Two queries whose clicks go to the same documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import combinations

from dotori.insights.outcomes import Outcome
from dotori.insights.synonyms.pairs import Case, Pair, difference, phrases

LEAST_PEOPLE = 5
"""Who clicked, for each of the two queries."""
LEAST_DOCUMENTS = 2
"""Any two words of one title lead to that one document."""
LEAST_OVERLAP = 0.6
QUERIES_PER_DOCUMENT = 30


def sharing(outcomes: Sequence[Outcome]) -> dict[Pair, tuple[Case, float]]:
    """With the overlap: the sum, over documents, of the smaller of the two shares of clicks."""
    clicked: dict[str, dict[str | None, Outcome]] = defaultdict(dict)
    for outcome in outcomes:
        if outcome.clicks:
            clicked[outcome.key].setdefault(outcome.searcher, outcome)
    shares: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for query, by_searcher in clicked.items():
        if len(by_searcher) >= LEAST_PEOPLE:
            counts = Counter(id for outcome in by_searcher.values() for id in outcome.clicks)
            total = counts.total()
            for id, count in counts.items():
                shares[id].append((count / total, query))
    common: dict[Pair, list[float]] = defaultdict(list)
    for queries in shares.values():
        for (_, one), (smaller, other) in combinations(nlargest(QUERIES_PER_DOCUMENT, queries), 2):
            common[min(one, other), max(one, other)].append(smaller)

    found: dict[Pair, tuple[Case, float]] = {}
    for (one, other), parts in common.items():
        is_alike = len(parts) >= LEAST_DOCUMENTS and sum(parts) >= LEAST_OVERLAP
        if is_alike and (pair := difference(one, other)):
            case, overlap = found.get(pair, (Case(), 0))
            case.add((one, other), [*clicked[one].values(), *clicked[other].values()])
            found[pair] = case, max(overlap, sum(parts))
    together = _typed_together(found, {outcome.key for outcome in outcomes})
    return {pair: evidence for pair, evidence in found.items() if pair not in together}


def _typed_together(pairs: Iterable[Pair], queries: Iterable[str]) -> set[Pair]:
    """Whoever searches for a "leather sofa" does not take one word for the other."""
    holding: dict[str, set[str]] = {wording: set() for pair in pairs for wording in pair}
    for query in queries:
        for wording in holding.keys() & phrases(query):
            holding[wording].add(query)
    return {(one, other) for one, other in pairs if holding[one] & holding[other]}
