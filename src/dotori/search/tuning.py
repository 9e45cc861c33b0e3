"""What searches derive from the settings and the signals, kept for as long as it holds."""

import time
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from dotori.analysis import analyzer_for
from dotori.model.protocols import Store
from dotori.model.retrieval import Scoring, Snapshot
from dotori.model.scope import Visible
from dotori.model.settings import Settings
from dotori.model.signals import LinkRanks
from dotori.model.strategies import Strategy
from dotori.model.values import SECONDS_PER_DAY
from dotori.query.scoping import parsed
from dotori.query.synonyms import Thesaurus
from dotori.ranking.reranking import Reranker
from dotori.ranking.signals import SignalBoosts
from dotori.ranking.weights import scoring_for


class Tuning(NamedTuple):
    settings: Settings
    scoring: Callable[[Strategy, Visible], Scoring]
    thesaurus: Thesaurus
    reranker: Reranker
    ranks: LinkRanks
    boosts: SignalBoosts | None = None


def check_rules(settings: Settings) -> None:
    """A rule with a malformed filter would fail every search, so it must never be stored."""
    Reranker(settings, "search", parsed)


class Tuner:
    """`configure` publishes a snapshot, so the settings need reading only for a new one."""

    def __init__(self, store: Store, link_ranks: Callable[[], LinkRanks]) -> None:
        self._store = store
        self._link_ranks = link_ranks
        self._latest: tuple[Snapshot, int, Tuning] | None = None

    def tuning(self, snapshot: Snapshot) -> Tuning:
        today = int(time.time() // SECONDS_PER_DAY)
        latest = self._latest
        if latest and latest[0] is snapshot and latest[1] == today:
            return latest[2]
        settings, ranks = self._store.settings(), self._link_ranks()
        if latest and (latest[2].settings, latest[0].analysis) == (settings, snapshot.analysis):
            tuning = latest[2]
        else:
            tuning = Tuning(
                settings,
                lru_cache(partial(scoring_for, settings)),
                Thesaurus(settings.synonyms, analyzer_for(*snapshot.analysis)),
                Reranker(settings, "search", parsed),
                ranks,
            )
        boosts = SignalBoosts.of(settings.signals, ranks, snapshot, today, tuning.boosts)
        self._latest = latest = snapshot, today, tuning._replace(ranks=ranks, boosts=boosts)
        return latest[2]

    def forget(self) -> None:
        self._latest = None
