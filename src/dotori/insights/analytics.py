"""Sum searches up: over time, and by query."""

import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from heapq import nsmallest
from itertools import pairwise
from typing import Any

import numpy as np

from dotori.insights.impressions import Traffic
from dotori.insights.outcomes import Outcome, credit, outcomes_of
from dotori.insights.report import AnalyticsReport, Figures, IntervalFigures, QueryFigures
from dotori.model.insights import AnalyticsRequest
from dotori.store.events import RequestLog
from dotori.store.events.purchases import loose_purchases
from dotori.store.events.searches import Period

MOST_REQUESTS = 200_000
"""Bounds the time and memory of a report."""
DEEPEST_POSITION = 100


def analytics(log: RequestLog, request: AnalyticsRequest) -> AnalyticsReport:
    now = time.time()
    starts = _starts(request, now)
    traffic = Traffic(log, Period(starts[0], now, request.simulated), MOST_REQUESTS)
    outcomes = outcomes_of(traffic)
    if any(outcome.clicks for outcome in outcomes):
        credit(outcomes, loose_purchases(log, starts[0]))
    cuts = [bisect_left(outcomes, start, key=lambda each: each.timestamp) for start in starts]
    by_query = defaultdict(list)
    for outcome in outcomes:
        by_query[outcome.key].append(outcome)

    def written(timestamp: float) -> str:
        return datetime.fromtimestamp(int(timestamp), request.zone).isoformat()

    return AnalyticsReport(
        start=written(starts[0]),
        end=written(now),
        interval=request.interval,
        simulated=round(_count(each for each in outcomes if each.simulated)),
        bots=round(traffic.from_bots / traffic.share),
        sample=traffic.share,
        totals=Figures(**_figures(outcomes)),
        series=[
            IntervalFigures(start=written(start), **_figures(outcomes[first:end]))
            for start, (first, end) in zip(starts, pairwise([*cuts, len(outcomes)]), strict=True)
        ],
        top_queries=_most(by_query, _count, request.limit),
        no_results=_most(by_query, _still_empty, request.limit),
        no_clicks=_most(by_query, _never_clicked, request.limit),
        positions=_positions(outcomes),
    )


def _starts(request: AnalyticsRequest, now: float) -> list[float]:
    """A day starts at midnight in the time zone, so not every day has 24 hours."""
    today = datetime.fromtimestamp(now, request.zone).replace(hour=0, minute=0, second=0)
    days = [int((today - timedelta(ago)).timestamp()) for ago in reversed(range(request.days))]
    return list(days if request.interval == "day" else range(days[0], int(now) + 1, 3_600))


def _figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    searches = _count(outcomes)
    clicked = [each for each in outcomes if each.clicks]
    clicks = sum(each.weight * len(each.clicks) for each in clicked)
    depth = sum(each.weight * sum(each.clicks.values()) for each in clicked)
    people = {each.searcher: each.weight for each in outcomes if each.searcher}
    latencies = [each.milliseconds for each in outcomes]
    median, slow = np.percentile(latencies, [50, 95]).round(3).tolist() if outcomes else [None] * 2
    return {
        "searches": round(searches),
        "searchers": round(sum(people.values())),
        "no_result_rate": _ratio(_count(each for each in outcomes if not each.items), searches),
        "click_rate": _ratio(_count(clicked), searches),
        "click_position": _ratio(depth, clicks),
        "conversion_rate": _ratio(_count(each for each in clicked if each.has_converted), searches),
        "latency_p50": median,
        "latency_p95": slow,
    }


def _most(
    by_query: Mapping[str, list[Outcome]], count: Callable[[list[Outcome]], float], limit: int
) -> list[QueryFigures]:
    """Among equals the latest come first, so that a new failure shows."""
    ranked = (
        (-n, -them[-1].timestamp, key) for key, them in by_query.items() if (n := count(them))
    )
    return [QueryFigures(query=k, **_figures(by_query[k])) for *_, k in nsmallest(limit, ranked)]


def _still_empty(outcomes: list[Outcome]) -> float:
    """A query leaves the list once it finds something again."""
    return 0 if outcomes[-1].items else _count(each for each in outcomes if not each.items)


def _never_clicked(outcomes: list[Outcome]) -> float:
    if any(each.clicks for each in outcomes):
        return 0
    return _count(each for each in outcomes if each.items)


def _positions(outcomes: Iterable[Outcome]) -> list[int]:
    clicks: dict[int, float] = defaultdict(float)
    for outcome in outcomes:
        for position in outcome.clicks.values():
            clicks[position] += outcome.weight
    deepest = min(max(clicks, default=0), DEEPEST_POSITION)
    return [round(clicks[position]) for position in range(1, deepest + 1)]


def _count(outcomes: Iterable[Outcome]) -> float:
    return sum(each.weight for each in outcomes)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
