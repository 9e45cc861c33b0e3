"""Searches as an owner counts them: each with the clicks on all of its pages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dotori.insights.impressions import VISIT_SECONDS, Impression, Traffic
from dotori.model.values import SECONDS_PER_DAY


@dataclass(slots=True, eq=False)
class Outcome:
    timestamp: float
    searcher: str | None
    key: str
    items: Sequence[str]
    """Of the first page."""
    milliseconds: float
    weight: float
    """How many searches it stands for, where only a sample is logged or read."""
    corrected: str | None
    simulated: bool
    clicks: dict[str, int] = field(default_factory=dict)
    """The position of each clicked item, from 1."""
    has_converted: bool = False


def outcomes_of(traffic: Traffic) -> list[Outcome]:
    outcomes: list[Outcome] = []
    latest: dict[tuple[str | None, str], Outcome] = {}
    for shown in traffic.impressions():
        if not shown.offset:
            outcomes.append(_first_page(shown, traffic.share))
            latest[shown.searcher, shown.key] = outcomes[-1]
        outcome = latest.get((shown.searcher, shown.key))
        if shown.clicks and outcome and shown.timestamp - outcome.timestamp < VISIT_SECONDS:
            outcome.clicks.update({shown.items[at]: shown.offset + at + 1 for at in shown.clicks})
            outcome.has_converted |= bool(shown.purchases)
    return outcomes


def credit(outcomes: Iterable[Outcome], purchases: Iterable[tuple[str, str, float]]) -> None:
    """A checkout seldom knows the request. The buyer's last click on the item does, for a day."""
    clicked_in = defaultdict(list)
    for outcome in outcomes:
        for item in outcome.clicks:
            clicked_in[outcome.searcher, item].append(outcome)
    for user, item, timestamp in purchases:
        searches = clicked_in.get((user, item), [])
        # Many events are stamped in whole seconds.
        before = bisect_right(searches, timestamp, key=lambda outcome: int(outcome.timestamp))
        if before and timestamp - searches[before - 1].timestamp < SECONDS_PER_DAY:
            searches[before - 1].has_converted = True


def _first_page(shown: Impression, share: float) -> Outcome:
    noted = shown.details.get
    return Outcome(
        timestamp=shown.timestamp,
        searcher=shown.searcher,
        key=shown.key,
        items=shown.items,
        milliseconds=noted("milliseconds", 0),
        weight=noted("weight", 1) / share,
        corrected=noted("corrected"),
        simulated=shown.simulated,
    )
