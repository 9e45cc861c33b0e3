"""Try a new recommender against the live one, on events that neither has seen."""

from typing import NamedTuple

import numpy as np

from dotori.learn.examples import allowed_in
from dotori.learn.log import Log
from dotori.learn.measures import ndcgs_of
from dotori.learn.report import RecommenderComparison
from dotori.learn.splits import ENOUGH_USERS, HELD_OUT, cases_of
from dotori.learn.validation import VALIDATED_CASES, Verdict, counted
from dotori.model.protocols import Progress
from dotori.recommenders.evidence import Catalogue, Evidence
from dotori.recommenders.funnel import Funnel
from dotori.recommenders.interactions import Interactions
from dotori.recommenders.panel import Panel
from dotori.stats import compare_paired

ALPHA = 0.01
"""A server asks every day, and luck must seldom keep fresh models out."""


class Incumbent(NamedTuple):
    funnel: Funnel
    last_event: int


def challenge(
    live: Incumbent, verdict: Verdict, log: Log, catalogue: Catalogue, k: int, progress: Progress
) -> RecommenderComparison | None:
    """Validation's own events would flatter the live version, which was fitted to most of them.

    So the later half of the events since then is hidden, and the new models are fitted to the rest.
    """
    cut = log.last - min(int(HELD_OUT * log.last), (log.last - live.last_event) // 2)
    if log.last - cut < ENOUGH_USERS:
        return None
    past, future = map(Interactions.from_log, (log.read(through=cut), log.read(after=cut)))
    cases = [case for case in cases_of(past, future, VALIDATED_CASES) if len(case.wanted)]
    if len(cases) < ENOUGH_USERS:
        return None
    new = verdict.funnel(Panel.fit(Evidence(past, catalogue), progress, "Fitting for comparison"))

    def ndcgs(funnel: Funnel, stage: str) -> list[float]:
        lists = [
            funnel.recommend(case.visit, allowed_in(case, catalogue.live), k).keys
            for case in counted(cases, stage, progress)
        ]
        return list(map(float, ndcgs_of(lists, [case.wanted for case in cases], k)))

    before, after = ndcgs(live.funnel, "Trying the live version"), ndcgs(new, "Trying the new one")
    p_value = compare_paired(before, after).p_value
    return RecommenderComparison(len(cases), float(np.mean(before)), float(np.mean(after)), p_value)


def is_worse(comparison: RecommenderComparison) -> bool:
    """In doubt the new one is the better bet, since it knows the latest items and trends."""
    return comparison.new < comparison.live and comparison.p_value < ALPHA
