"""Try every model and ranker on the hidden events, and pick the one that will serve."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from dotori.learn.examples import Example, allowed_in, example_of
from dotori.learn.splits import Case
from dotori.recommenders.arrays import Keys, Mask, Scores
from dotori.recommenders.features import features
from dotori.recommenders.funnel import Funnel
from dotori.recommenders.panel import Panel
from dotori.recommenders.ranker import Ranker


@dataclass
class Replay:
    """For each user with something to find: what that was, and each contender's list."""

    wanted: list[Keys] = field(default_factory=list)
    lists: dict[str, list[Keys]] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)


def replay(
    cases: Iterable[Case], panel: Panel, rankers: Mapping[str, Ranker], live: Mask, k: int
) -> Replay:
    """The contenders share one hearing of each case, which is most of the work."""
    found = Replay(lists={name: [] for name in (*rankers, *panel.models)})
    for case in cases:
        if not len(case.wanted):
            continue
        found.wanted.append(case.wanted)
        taste, allowed = panel.taste(case.visit), allowed_in(case, live)
        hearing = panel.hear(case.visit, taste, allowed)
        table = features(panel, hearing)
        for name, ranker in rankers.items():
            keys = hearing.keys[np.argsort(-ranker.scores(table), kind="stable")[:k]]
            if len(keys) < k or not len(taste.items):
                keys = Funnel(panel, ranker).recommend(case.visit, allowed, k).keys
            found.lists[name].append(keys)
        for name, model in panel.models.items():
            opinion = hearing.opinions.get(name) or model.consult(taste)
            found.lists[name].append(opinion.best(allowed, k))
        if example := example_of(case, hearing, panel):
            found.examples.append(example)
    return found


def winner(ndcgs: Mapping[str, Scores], favourites: Iterable[str]) -> str:
    """The best of the favourites, unless another leads it by more than chance readily gives.

    The best of a dozen is flattered by luck, while a learnt ranker has other events behind it.
    """
    favourite = max(favourites, key=lambda name: ndcgs[name].mean())
    best = max(ndcgs, key=lambda name: ndcgs[name].mean())
    lead = ndcgs[best] - ndcgs[favourite]
    return best if lead.mean() > 2 * lead.std() / np.sqrt(len(lead)) else favourite
