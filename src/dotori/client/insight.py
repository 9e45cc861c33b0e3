"""Analytics and proposed synonyms, from a server's request log."""

from typing import Any

from dotori.client.connection import Connection
from dotori.client.replies import typed
from dotori.client.tasks import run_task
from dotori.insights.report import AnalyticsReport, Proposal
from dotori.model.insights import AnalyticsRequest, LogRequest, SynonymChoice
from dotori.model.protocols import Progress
from dotori.model.settings import Settings
from dotori.simulate import SimulationReport, SimulationRequest


class RemoteInsight:
    _connection: Connection
    _progress: Progress

    def analytics(self, **options: Any) -> AnalyticsReport:
        asked = dict(AnalyticsRequest.of(options))
        return typed(AnalyticsReport, self._connection.call("GET", "/analytics", params=asked))

    @property
    def synonyms(self) -> "RemoteSynonymReview":
        return RemoteSynonymReview(self._connection)

    def simulate(self, queries: Any = None, qrels: Any = None, **options: Any) -> SimulationReport:
        request = SimulationRequest.of({"queries": queries, "qrels": qrels, **options})
        if sources := request.read():
            request = request.model_copy(update={"queries": sources[0], "qrels": sources[1]})
        report = run_task(self._connection, "simulate", request, self._progress)
        return typed(SimulationReport, report)

    def erase_simulated(self) -> dict[str, int]:
        return dict(self._connection.call("DELETE", "/simulation"))


class RemoteSynonymReview:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def proposals(self, **options: Any) -> list[Proposal]:
        asked = dict(LogRequest.of(options))
        reply = self._connection.call("GET", "/synonyms/proposals", params=asked)
        return [typed(Proposal, proposal) for proposal in reply["proposals"]]

    def accept(self, *words: str) -> Settings:
        return self._decide("accept", words)

    def reject(self, *words: str) -> Settings:
        return self._decide("reject", words)

    def _decide(self, decision: str, words: tuple[str, ...]) -> Settings:
        choice = SynonymChoice.of({"words": words})
        return Settings.of(self._connection.call("POST", f"/synonyms/{decision}", choice))
