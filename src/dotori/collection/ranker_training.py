"""Hand a collection's logged searches, or its judged queries, to the ranker's training."""

import numpy as np

from dotori.collection.parts import Parts
from dotori.evaluate import EvaluationRequest
from dotori.evaluate.evaluation import judged_queries, read_both
from dotori.insights import evidence, query_key
from dotori.learn.report import RankerReport
from dotori.learn.request import TrainingRequest
from dotori.learn.search import from_clicks, from_judgments
from dotori.learn.search.from_judgments import Judged
from dotori.model.protocols import Progress
from dotori.model.requests import SearchRequest
from dotori.ranking.learned.clicks import query_code
from dotori.ranking.learned.ranker import SearchRanker


def train_ranker(
    parts: Parts, request: TrainingRequest, progress: Progress
) -> tuple[SearchRanker | None, RankerReport]:
    """Gives a ranker only if it beats the live one."""
    live = parts.behaviour.ranker()
    if request.queries is not None and request.qrels is not None:
        judgments = EvaluationRequest(queries=request.queries, qrels=request.qrels)
        return from_judgments.train(_judged(parts, judgments, progress), live)
    log = evidence(parts.behaviour.requests)
    keys = parts.store.keys_of(list({id for shown in log for id in shown.items}))
    return from_clicks.train(log, keys, live, progress)


def _judged(parts: Parts, judgments: EvaluationRequest, progress: Progress) -> list[Judged]:
    queries, qrels = read_both(judgments)
    queries, index = judged_queries(queries, qrels), parts.text_index
    snapshot, judged = index.healing(index.snapshot), []
    for done, (name, text) in enumerate(queries.items(), start=1):
        request = SearchRequest.of({"query": text, "syntax": "plain"})
        if (lesson := parts.searcher.lesson(snapshot, request)) and len(lesson.window.keys):
            ids, _ = snapshot.identify(lesson.window)
            grades = np.array([qrels[name].get(id, 0) for id in ids], np.float64)
            query = query_code(query_key(text))
            judged.append(Judged(query, lesson.window.keys, lesson.features(), grades))
        progress("Searching", done, len(queries))
    return judged
