"""Measures of one ranking, as trec_eval defines them. A grade above 0 means relevant."""

from collections.abc import Iterable, Mapping, Sequence
from math import log2


def measure(
    ranking: Sequence[str], grades: Mapping[str, float], cutoffs: Sequence[int]
) -> dict[str, float]:
    relevant = {id: grade for id, grade in grades.items() if grade > 0}
    gains = [relevant.get(id, 0) for id in ranking]
    ideal = sorted(relevant.values(), reverse=True)
    ranks = [rank for rank, gain in enumerate(gains, start=1) if gain]
    found = {k: sum(rank <= k for rank in ranks) for k in cutoffs}
    precisions = (count / rank for count, rank in enumerate(ranks, start=1))
    return {
        **{f"ndcg@{k}": _ratio(dcg(gains[:k]), dcg(ideal[:k])) for k in cutoffs},
        **{f"precision@{k}": found[k] / k for k in cutoffs},
        **{f"recall@{k}": _ratio(found[k], len(relevant)) for k in cutoffs},
        "mrr": 1 / ranks[0] if ranks else 0.0,
        "map": _ratio(sum(precisions), len(relevant)),
    }


def dcg(gains: Iterable[float]) -> float:
    """Discounted cumulative gain, where a document's gain is its grade."""
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, start=1))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
