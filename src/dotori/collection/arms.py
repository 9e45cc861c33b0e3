"""The arms of the running experiments. Each is a searcher and a recommender of its own."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from dotori.collection.learning import learned
from dotori.learn.held import HeldModels
from dotori.learn.kinds import RANKER, RECOMMENDER, Kind, Model
from dotori.model.event_settings import EventSettings
from dotori.model.protocols import Store
from dotori.model.recommending import RecommendRequest
from dotori.model.requests import SearchRequest
from dotori.model.reranking import Surface
from dotori.model.retrieval import Snapshot
from dotori.model.scope import Scope
from dotori.model.settings import Settings
from dotori.model.signals import LinkRanks
from dotori.results import Results
from dotori.search.searcher import Searcher
from dotori.search.tuning import Tuner
from dotori.store.events import EventStore, RequestLog, Shown

if TYPE_CHECKING:
    from dotori.collection.parts import Parts
    from dotori.experiments.serving import Answer, Request, Running
    from dotori.model.experiments import Experiment, Frozen
    from dotori.recommend import Recommender
    from dotori.store.experiments import ExperimentStore


class Arms:
    """Each change to an experiment publishes a snapshot, so only a new one calls for a look."""

    def __init__(self, folder: Path, link_ranks: Callable[[], LinkRanks]) -> None:
        self.folder = folder
        self.link_ranks = link_ranks
        self._latest: tuple[Snapshot | None, dict[Surface, Running]] = None, {}
        self._built: tuple[Settings | None, dict[str, dict[str, Answer]]] = None, {}

    @cached_property
    def store(self) -> "ExperimentStore":
        from dotori.store.experiments import ExperimentStore

        return ExperimentStore(self.folder)

    def answer(
        self, parts: "Parts", surface: Surface, snapshot: Snapshot, request: "Request", scope: Scope
    ) -> Results | None:
        """None if the request is no part of an experiment."""
        if request.user is None:
            return None
        seen, running = self._latest
        if seen is not snapshot:
            live = [each for each in self.store.all().values() if time.time() < each.end]
            running = self._serve(parts, live) if live else {}
            self._latest = snapshot, running
            if not live:
                self._built = None, {}
        return running[surface].answer(snapshot, request, scope) if surface in running else None

    def close(self) -> None:
        self._latest, self._built = (None, {}), (None, {})
        if "store" in vars(self):
            self.store.close()

    def _serve(self, parts: "Parts", live: list["Experiment"]) -> dict[Surface, "Running"]:
        """Arms outlast a snapshot, since they keep caches and models."""
        from dotori.experiments.serving import Running

        settings, (built_on, built) = parts.store.settings(), self._built
        running, arms = {}, {}
        for experiment in live:
            name = experiment.plan.name
            arms[name] = (built.get(name) if settings == built_on else None) or {
                arm: ServedArm(parts, frozen).answer for arm, frozen in experiment.frozen.items()
            }
            logging = parts.behaviour.requests, settings.events
            running[experiment.plan.surface] = Running(experiment, arms[name], *logging)
        self._built = settings, arms
        return running


class ServedArm:
    def __init__(self, parts: "Parts", frozen: "Frozen") -> None:
        from dotori.experiments.freezing import thawed

        settings = thawed(frozen.settings, parts.store.settings())
        self._parts = parts
        self._funnel = _held(parts.arms.folder, RECOMMENDER, frozen.recommender)
        self._store = cast(Store, _WithSettings(parts.store, settings))
        self._log = _Withheld(parts.behaviour.events)
        tuner = Tuner(self._store, parts.arms.link_ranks)
        ranker = _held(parts.arms.folder, RANKER, frozen.ranker)
        trained = learned(parts.store, parts.behaviour.requests, ranker, self._funnel)
        self._searcher = Searcher(self._store, tuner, parts.vectors, self._log, trained)

    def answer(self, snapshot: Snapshot, request: "Request", scope: Scope) -> tuple[Results, Shown]:
        if isinstance(request, RecommendRequest):
            results = self._recommender.recommend(snapshot, request, scope)
        else:
            results = self._searcher.search(
                snapshot, request, scope, lambda snapshot: self._recommender.knowledge(snapshot)
            )
        return results, self._log.entries.pop(results.request_id)

    @cached_property
    def _recommender(self) -> "Recommender":
        from dotori.recommend import Recommender, Suppliers

        parts = self._parts
        suppliers = Suppliers(self._funnel, parts.vectors.snapshot)
        return Recommender(self._store, parts.behaviour.events, self._log, suppliers)


def _held(folder: Path, kind: Kind[Model], number: int | None) -> Callable[[], Model | None]:
    return HeldModels(folder, kind).models(number).current if number else lambda: None


class _WithSettings:
    """The store's documents, under other settings."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings

    def settings(self) -> Settings:
        return self._settings

    def __getattr__(self, name: str) -> Any:
        return getattr(self._store, name)


class _Withheld(RequestLog):
    """Hands an arm's entries back, since the experiment logs what the user is really shown."""

    def __init__(self, events: EventStore) -> None:
        super().__init__(events)
        self.entries: dict[str, Shown] = {}

    def takes(self, request: SearchRequest, settings: EventSettings) -> bool:
        return True

    def add(self, shown: Shown, settings: EventSettings) -> None:
        self.entries[shown.id] = shown
