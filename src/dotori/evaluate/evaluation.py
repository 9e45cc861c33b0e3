"""Search for each judged query with each strategy, and compare the results."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

from dotori.evaluate.judgments import Qrels, read_qrels
from dotori.evaluate.metrics import measure
from dotori.evaluate.queries import read_queries
from dotori.evaluate.report import EvaluationReport, StrategyResult
from dotori.evaluate.request import EvaluationRequest
from dotori.evaluate.tuning import best_weight
from dotori.model.errors import InvalidRequest, Unavailable
from dotori.model.protocols import Progress, silent
from dotori.stats import compare_paired

Scores = dict[str, dict[str, float]]
"""The metrics of each query."""

_AS_JUDGED = {"syntax": "plain", "log": False}


class Hit(Protocol):
    @property
    def id(self) -> str: ...


class Results(Protocol):
    @property
    def hits(self) -> Sequence[Hit]: ...

    @property
    def partial(self) -> bool: ...


class Searchable(Protocol):
    def search(self, query: str, **options: Any) -> Results: ...

    def configure(self, changes: Mapping[str, Any]) -> object: ...

    def get(self, id: str) -> object | None: ...


def evaluate(
    collection: Searchable, request: EvaluationRequest, progress: Progress = silent
) -> EvaluationReport:
    queries, qrels = read_both(request)
    judged = judged_queries(queries, qrels)
    tuned = _tune(collection, judged, qrels, request.k[0], progress) if request.tune else None
    cutoffs, limit = sorted(set(request.k)), max(request.limit, *request.k)
    scores: dict[str, Scores] = {strategy: {} for strategy in request.strategy}
    no_hits: dict[str, list[str]] = {strategy: [] for strategy in scores}
    # Strategies take turns, so that a misspelt one fails at once.
    for done, (id, text) in enumerate(judged.items(), start=1):
        for strategy in scores:
            ids = _ids_found(collection, text, limit=limit, strategy=strategy)
            scores[strategy][id] = measure(ids, qrels[id], cutoffs)
            if not ids:
                no_hits[strategy].append(id)
        progress("Searching", done, len(judged))
    baseline = request.strategy[0]
    documents = dict.fromkeys(document for id in judged for document in qrels[id])
    return EvaluationReport(
        queries=len(judged),
        limit=limit,
        baseline=baseline,
        strategies={
            name: _sum_up(scores[name], scores[baseline], no_hits[name]) for name in scores
        },
        unjudged_queries=[id for id in queries if id not in qrels],
        missing_queries=[id for id in qrels if id not in queries],
        missing_documents=[id for id in documents if collection.get(id) is None],
        tuned_weight=tuned,
    )


def _ids_found(collection: Searchable, text: str, **options: Any) -> list[str]:
    results = collection.search(text, **options, **_AS_JUDGED)
    if results.partial:
        raise Unavailable("Part of the index is out of reach. Evaluate again when it is back.")
    return [hit.id for hit in results.hits]


def _tune(
    collection: Searchable, judged: Mapping[str, str], qrels: Qrels, k: int, progress: Progress
) -> float:
    def ids_found(text: str, weight: float) -> list[str]:
        return _ids_found(collection, text, limit=k, strategy="hybrid", semantic_weight=weight)

    weight = best_weight(ids_found, judged, qrels, k, progress)
    collection.configure({"semantic": {"weight": weight}})
    return weight


def read_both(request: EvaluationRequest) -> tuple[dict[str, str], Qrels]:
    queries, qrels = request.queries, request.qrels
    queries = read_queries(queries) if isinstance(queries, Path) else queries
    qrels = read_qrels(qrels) if isinstance(qrels, Path) else qrels
    # TREC's topic 051 is query 51 in its judgments.
    padded = {id.lstrip("0"): id for id in queries if id.isdecimal() and id not in qrels}
    return queries, {
        id if id in queries else padded.get(id, id): grades
        for id, grades in qrels.items()
        if grades
    }


def judged_queries(queries: Mapping[str, str], qrels: Qrels) -> dict[str, str]:
    judged = {id: text for id, text in queries.items() if id in qrels}
    if not judged:
        ours, theirs = (", ".join(list(ids)[:3]) or "none" for ids in (queries, qrels))
        raise InvalidRequest(
            f"No query has a judgment. The first ids of queries are {ours}, and those in the "
            f"judgments are {theirs}. Give queries and qrels that belong together."
        )
    for id, text in judged.items():
        # An empty query would browse, and score by luck.
        if not text.strip():
            raise InvalidRequest(f'Query "{id}" has no text. Fill it in, or remove it.')
    return judged


def _sum_up(scores: Scores, baseline: Scores, no_hits: list[str]) -> StrategyResult:
    ours, theirs = _by_metric(scores), _by_metric(baseline)
    compared = [] if scores is baseline else ours
    return StrategyResult(
        metrics={name: fmean(values) for name, values in ours.items()},
        against_baseline={name: compare_paired(theirs[name], ours[name]) for name in compared},
        no_hits=no_hits,
        per_query=scores,
    )


def _by_metric(scores: Scores) -> dict[str, list[float]]:
    names = next(iter(scores.values()))
    return {name: [metrics[name] for metrics in scores.values()] for name in names}
