"""Choose the vectors' weight in hybrid search from judged queries."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from dotori.evaluate.judgments import Qrels
from dotori.evaluate.metrics import measure
from dotori.model.errors import InvalidRequest
from dotori.model.protocols import Progress

WEIGHTS = np.linspace(0, 1, 11).round(1)
FEWEST_QUERIES = 10


def best_weight(
    ids_found: Callable[[str, float], Sequence[str]],
    queries: Mapping[str, str],
    qrels: Qrels,
    k: int,
    progress: Progress,
) -> float:
    """The least weight whose nDCG is within half a standard error of the best."""
    if len(queries) < FEWEST_QUERIES:
        raise InvalidRequest(
            f"Tuning on {len(queries)} judged queries would be guessing. "
            f"Give at least {FEWEST_QUERIES}, and better 50."
        )
    merits = []
    for done, (id, text) in enumerate(queries.items(), start=1):
        rankings = (ids_found(text, weight) for weight in WEIGHTS.tolist())
        merits.append([measure(ranking, qrels[id], [k])[f"ndcg@{k}"] for ranking in rankings])
        progress("Tuning", done, len(queries))
    by_query = np.array(merits)
    shortfalls = by_query[:, [by_query.mean(axis=0).argmax()]] - by_query
    standard_errors = shortfalls.std(axis=0) / len(queries) ** 0.5
    return float(WEIGHTS[np.argmax(shortfalls.mean(axis=0) <= standard_errors / 2)])
