"""Play searches by the position-based model: a click takes a look, and a hit that appeals."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from dotori.model.protocols import Progress, silent
from dotori.results import Hit, Results
from dotori.simulate.crowd import Crowd, Judged, moments
from dotori.simulate.request import SimulationRequest

BLIND_APPEAL = 0.3
"""Of every hit, where clicks depend on position alone."""
PERSISTENCE = 0.6
"""The chance that someone who has clicked nothing tries another wording."""
REWORDING_SECONDS = 10
SEARCHES_PER_BATCH = 250


class Site(Protocol):
    """All that the simulator may use."""

    def search(self, query: str, **options: Any) -> Results: ...

    def track(self, events: Iterable[Mapping[str, Any]]) -> object: ...


@dataclass
class SimulationReport:
    searches: int
    users: int
    clicks: int
    purchases: int
    examination: list[float]
    """The true chance that each position was looked at."""


def simulate(
    site: Site, judged: Judged, request: SimulationRequest, progress: Progress = silent
) -> SimulationReport:
    random = Random(request.seed)
    crowd, player = Crowd(judged, request, random), _Player(site, judged, request, random)
    users, retry, last = set(), None, 0.0
    for done, moment in enumerate(moments(request.searches, request.days, random), start=1):
        if retry:
            (user, query), moment = retry, min(last + REWORDING_SECONDS, time.time())
        else:
            user, query = crowd.user(), crowd.query()
        has_clicked = player.search(user, query, last := moment)
        tries_again = not (has_clicked or retry) and random.random() < PERSISTENCE
        retry = (user, other) if tries_again and (other := crowd.rewording(query)) else None
        users.add(user)
        if done % SEARCHES_PER_BATCH == 0 or done == request.searches:
            player.send_events()
            progress("Simulating", done, request.searches)
    return SimulationReport(
        request.searches, len(users), player.clicks, player.purchases, player.examination
    )


class _Player:
    def __init__(
        self, site: Site, judged: Judged, request: SimulationRequest, random: Random
    ) -> None:
        self._site = site
        self._judged = judged
        self._request = request
        self._random = random
        self._top_grade = max(max(grades.values()) for grades in judged.values())
        self._events: list[dict[str, Any]] = []
        self.examination = [rank**-request.position_bias for rank in range(1, request.limit + 1)]
        self.clicks = self.purchases = 0

    def search(self, user: str, query: str, moment: float) -> bool:
        """Whether anything was clicked."""
        request, before = self._request, self.clicks
        options = {"limit": request.limit, "strategy": request.strategy, "syntax": "plain"}
        results = self._site.search(query, user=user, simulated_at=moment, **options)
        about = {"user": user, "request_id": results.request_id, "timestamp": moment}
        for hit, look in zip(results.hits, self.examination, strict=False):
            appeal, worth = self._appeal_and_worth(query, hit)
            if self._happens(look * appeal):
                self.clicks += 1
                self._events.append({"type": "click", "item": hit.id, **about})
                if self._happens(request.conversion * worth):
                    self.purchases += 1
                    paid = {"value": _price(hit), **about}
                    self._events.append({"type": "purchase", "item": hit.id, **paid})
        return self.clicks > before

    def send_events(self) -> None:
        events, self._events = self._events, []
        self._site.track([event | {"context": {"simulated": True}} for event in events])

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _appeal_and_worth(self, query: str, hit: Hit) -> tuple[float, float]:
        if self._request.clicks == "position":
            return BLIND_APPEAL, 1
        grade, noise = self._judged[query].get(hit.id, 0), self._request.noise
        relevance = grade / self._top_grade if grade > 0 else 0
        return noise + (1 - noise) * relevance, relevance


def _price(hit: Hit) -> float | None:
    price = hit.document.get("price")
    return price if isinstance(price, int | float) else None
