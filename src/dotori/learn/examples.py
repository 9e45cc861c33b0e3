"""What the ranker learns from: past requests, replayed through the code that serves them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dotori.learn.splits import Case
from dotori.recommenders.arrays import Keys, Mask, Scores
from dotori.recommenders.features import features
from dotori.recommenders.panel import Panel


class Example(NamedTuple):
    table: Scores
    hits: Mask
    wanted: int
    """How many items there were to find, among the candidates or not."""


class Examples(NamedTuple):
    """Side by side, with a column for each candidate."""

    table: Scores
    hits: Mask
    sizes: Keys
    wanted: Keys

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Examples":
        tables, hits, wanted = zip(*examples, strict=True)
        sizes = np.array([len(each) for each in hits])
        return cls(np.hstack(tables), np.concatenate(hits), sizes, np.array(wanted))


def allowed_in(case: Case, live: Mask) -> Mask:
    """As in serving, what a user has bought or judged is not offered again."""
    allowed, history = live.copy(), case.visit.history
    allowed[history.items[history.settled]] = False
    return allowed


def example_of(case: Case, panel: Panel, live: Mask) -> Example | None:
    """None if no order of the candidates is better than another."""
    taste = panel.taste(case.visit)
    if not len(taste.items) or not len(case.wanted):
        return None
    hearing = panel.hear(case.visit, taste, allowed_in(case, live))
    hits = np.isin(hearing.keys, case.wanted, kind="table")
    if not hits.any() or hits.all():
        return None
    return Example(features(panel, hearing), hits, len(case.wanted))
