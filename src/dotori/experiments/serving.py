"""Answer a user's request with their arm, or with both interleaved, and log the exposure."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from dotori.experiments.assignment import arm_of, lot, takes_part
from dotori.experiments.interleaving import team_draft
from dotori.model.event_settings import EventSettings
from dotori.model.experiments import Experiment
from dotori.model.recommending import RecommendRequest
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Snapshot
from dotori.model.scope import Scope
from dotori.results import Results, Understanding
from dotori.store.events import RequestLog, Shown

Request = SearchRequest | RecommendRequest
Answer = Callable[[Snapshot, Any, Scope], tuple[Results, Shown]]
"""One arm's reply to a request, and the entry that it would have logged."""

_PLACED = ("pinned", "sponsored", "explore")


class Running(NamedTuple):
    experiment: Experiment
    arms: dict[str, Answer]
    log: RequestLog
    retention: EventSettings

    def answer(self, snapshot: Snapshot, request: Request, scope: Scope) -> Results | None:
        """None if the request is no part of the experiment."""
        plan, user = self.experiment.plan, request.user
        if user is None or not self._covers(request) or not takes_part(self.experiment, user):
            return None
        started, is_logged = time.perf_counter(), request.log
        if not is_logged:  # An arm hands its entry back, whatever then becomes of it.
            request = request.model_copy(update={"log": True})
        if plan.interleave:
            results, shown, noted = self._interleaved(snapshot, request, scope, user)
        else:
            noted = {"arm": (arm := arm_of(plan, user))}
            results, shown = self.arms[arm](snapshot, request, scope)
        if not is_logged:
            return results
        if request.limit:  # A request for facets alone shows no ranking.
            took = round(1_000 * (time.perf_counter() - started), 3)
            shown.details.update(noted, experiment=plan.name, milliseconds=took)
        self.log.add(shown, self.retention)
        return results

    def _covers(self, request: Request) -> bool:
        """Callers who choose their own ranking get it."""
        if request.strategy != "default" or time.time() >= self.experiment.end:
            return False
        if isinstance(request, RecommendRequest):
            return True
        if request.vector is not None or request.semantic_weight is not None:
            return False
        can_be_mixed = not (request.sort or request.group_by or request.passages)
        return can_be_mixed or not self.experiment.plan.interleave

    def _interleaved(
        self, snapshot: Snapshot, request: Request, scope: Scope, user: str
    ) -> tuple[Results, Shown, dict[str, Any]]:
        depth = request.offset + request.limit
        from_the_top = request.model_copy(update={"offset": 0, "limit": depth})
        replies = [answer(snapshot, from_the_top, scope) for answer in self.arms.values()]
        (first, shown), (second, other) = replies
        hits = [{hit.id: hit for hit in results.hits} for results in (first, second)]

        def coin(round: int) -> bool:
            return lot(self.experiment.plan, f"draft {round} {shown.query}", user) < 0.5

        placed = {hit.id for hit in first.hits if hit.reason_kind in _PLACED}
        picks = team_draft(shown.items, other.items, coin, placed)[request.offset : depth]
        page = [hits[team or 0][id] for id, team in picks]
        # The arms may match different documents. Counts come from the one that matches more.
        wider = second if second.total > first.total else first
        total = max(wider.total, len(hits[0] | hits[1]))
        understood = Understanding(wider.corrected, tuple(wider.dropped))
        results = Results(page, lambda: total, wider.facets, understood)
        trial = next((hit.id for hit in page if hit.reason_kind == "explore"), None)
        shown = (other if trial and trial != shown.trial else shown)._replace(
            id=results.request_id, offset=request.offset, trial=trial, items=[id for id, _ in picks]
        )
        # Each arm's features describe its own list.
        return results, shown._replace(features=None), {"teams": [team for _, team in picks]}
