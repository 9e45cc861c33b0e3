"""The methods of a collection that read its request log, or fill it with simulated searches."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from dotori.model.errors import InvalidRequest
from dotori.model.insights import AnalyticsRequest, LogRequest, SynonymChoice
from dotori.model.settings import Settings

if TYPE_CHECKING:
    from dotori.collection.facade import Collection
    from dotori.insights.report import AnalyticsReport, Proposal
    from dotori.simulate import SimulationReport, SimulationRequest
    from dotori.simulate.crowd import Judged


class Insight:
    def analytics(self, **options: Any) -> "AnalyticsReport":
        """What people searched for, and what came of it. See docs/analytics.md."""
        from dotori.insights.analytics import analytics

        return analytics(self._collection._parts.behaviour.requests, AnalyticsRequest.of(options))

    @property
    def synonyms(self) -> "SynonymReview":
        """Synonyms that the log suggests, to accept or reject. See docs/analytics.md."""
        return SynonymReview(self._collection)

    def simulate(
        self, queries: Any = None, qrels: Any = None, **options: Any
    ) -> "SimulationReport":
        """Play searchers who click by some judgments. See docs/simulation.md."""
        from dotori.simulate import SimulationRequest, simulate

        request = SimulationRequest.of({"queries": queries, "qrels": qrels, **options})
        collection = self._collection
        if not collection.settings.events.keep_requests_days:
            raise InvalidRequest("No search would be logged. Set events.keep_requests_days first.")
        judged = _judged(collection.folder, request)
        if not any(id in collection for grades in judged.values() for id in grades):
            raise InvalidRequest("None of the judged documents is in the collection. Add them.")
        report = simulate(collection, judged, request, collection._progress)
        collection._parts.behaviour.requests.flush()
        return report

    def erase_simulated(self) -> dict[str, int]:
        """Remove all simulated traffic, and count the events and the requests."""
        from dotori.store.events.simulated import erase_simulated

        events, requests = erase_simulated(self._collection._parts.behaviour.requests)
        return {"events": events, "requests": requests}

    @property
    def _collection(self) -> "Collection":
        return cast("Collection", self)


class SynonymReview:
    def __init__(self, collection: "Collection") -> None:
        self._collection = collection

    def proposals(self, **options: Any) -> list["Proposal"]:
        """Those that are neither synonyms already nor rejected, each with its evidence."""
        from dotori.insights.synonyms import proposals

        collection, request = self._collection, LogRequest.of(options)
        log = collection._parts.behaviour.requests
        return proposals(log, request, collection.settings, collection.analyze)

    def accept(self, *words: str) -> Settings:
        """Make two wordings synonyms."""
        from dotori.insights.synonyms import accepting

        pair = SynonymChoice.of({"words": words}).words
        return self._collection.configure(accepting(pair, self._collection.settings))

    def reject(self, *words: str) -> Settings:
        """Never propose two wordings again."""
        from dotori.insights.synonyms import rejecting

        pair = SynonymChoice.of({"words": words}).words
        return self._collection.configure(rejecting(pair, self._collection.settings))


def _judged(folder: Path, request: "SimulationRequest") -> "Judged":
    from dotori.evaluate.evaluation import judged_queries
    from dotori.store.judgments import JudgmentStore

    if sources := request.read():
        queries, qrels = sources
        return {text: qrels[id] for id, text in judged_queries(queries, qrels).items()}
    with closing(JudgmentStore(folder)) as store:
        names = [request.judgments] if request.judgments else [each.name for each in store.sets()]
        if not names:
            raise InvalidRequest(
                "There are no judgments to play from. Give queries and qrels, or grade some "
                "results in the console."
            )
        return {query: grades for name in names for query, grades in store.get(name).items()}
