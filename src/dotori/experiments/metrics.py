"""The built-in metrics. Requests and events are first summed up for each exposed user."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import floor
from typing import NamedTuple

import numpy as np

from dotori.experiments.analysis import Measure
from dotori.model.events import PURCHASE, RETURN
from dotori.model.experiments import Metric
from dotori.stats.estimates import Values
from dotori.store.events.exposures import Deed, Exposure

VISIT_GAP_SECONDS = 1_800


@dataclass(slots=True)
class Tally:
    """One user's part in an experiment."""

    arm: str | None
    first_seen: float
    last_seen: float
    requests: int = 0
    clicked_requests: int = 0
    first_pages: int = 0
    empty_pages: int = 0
    milliseconds: float = 0
    return_visits: int = 0
    has_bought: bool = False
    revenue: float = 0
    stays: int = 0
    duration: float = 0
    team_clicks: int = 0
    candidate_clicks: int = 0

    def saw(self, exposure: Exposure) -> None:
        self.requests += 1
        self.milliseconds += exposure.milliseconds
        self.return_visits += exposure.timestamp - self.last_seen > VISIT_GAP_SECONDS
        self.last_seen = exposure.timestamp
        if not exposure.offset:
            self.first_pages += 1
            self.empty_pages += not exposure.items
        clicked = [place for place, id in enumerate(exposure.items) if id in exposure.clicked]
        self.clicked_requests += bool(clicked)
        if exposure.teams:
            teams = [exposure.teams[place] for place in clicked]
            self.team_clicks += len(teams) - teams.count(None)
            self.candidate_clicks += teams.count(1)

    def did(self, deed: Deed) -> None:
        # Many events are stamped in whole seconds.
        if deed.timestamp < floor(self.first_seen) and not deed.is_from_exposure:
            return
        if deed.type == PURCHASE:
            self.has_bought = True
            self.revenue += deed.value
        elif deed.type == RETURN:
            self.revenue -= abs(deed.value)
        if deed.duration is not None:
            self.stays += 1
            self.duration += deed.duration


class Definition(NamedTuple):
    of: str
    per: str | None = None
    is_share: bool = False
    lower_is_better: bool = False


METRICS: dict[Metric, Definition] = {
    "conversion": Definition("has_bought", is_share=True),
    "revenue": Definition("revenue"),
    "click_rate": Definition("clicked_requests", per="requests"),
    "dwell_time": Definition("duration", per="stays"),
    "return_visits": Definition("return_visits"),
    "no_result_rate": Definition("empty_pages", per="first_pages", lower_is_better=True),
    "latency": Definition("milliseconds", per="requests", lower_is_better=True),
}


def tallies_of(exposures: Iterable[Exposure], deeds: Iterable[Deed]) -> list[Tally]:
    tallies: dict[str, Tally] = {}
    for exposure in exposures:
        if exposure.user not in tallies:
            tallies[exposure.user] = Tally(exposure.arm, exposure.timestamp, exposure.timestamp)
        tallies[exposure.user].saw(exposure)
    for deed in deeds:
        if tally := tallies.get(deed.user):
            tally.did(deed)
    return list(tallies.values())


def measure(metric: Metric, arms: dict[str, list[Tally]], tolerance: float = 0.0) -> Measure:
    def column(name: str) -> dict[str, Values]:
        return {
            arm: np.array([getattr(tally, name) for tally in tallies], np.float64)
            for arm, tallies in arms.items()
        }

    of, per, is_share, lower_is_better = METRICS[metric]
    denominators = column(per) if per else None
    return Measure.of(metric, column(of), denominators, is_share, lower_is_better, tolerance)


def click_shares(tallies: list[Tally]) -> Values:
    """The candidate's share of each user's clicks, so that a heavy user counts once too."""
    return np.array([t.candidate_clicks / t.team_clicks for t in tallies if t.team_clicks])
