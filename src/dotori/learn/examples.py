"""What the ranker learns from: past requests, replayed through the code that serves them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dotori.learn.splits import Case
from dotori.recommenders.arrays import Keys, Mask, Scores
from dotori.recommenders.features import features
from dotori.recommenders.panel import Hearing, Panel


class Example(NamedTuple):
    table: Scores
    hits: Mask


class Examples(NamedTuple):
    """Side by side, with a column for each candidate."""

    table: Scores
    hits: Mask
    sizes: Keys

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Examples":
        tables, hits = zip(*examples, strict=True)
        sizes = np.array([len(each) for each in hits])
        return cls(np.hstack(tables), np.concatenate(hits), sizes)


def allowed_in(case: Case, live: Mask) -> Mask:
    """As in serving, what a user has bought or judged is not offered again."""
    allowed, history = live.copy(), case.visit.history
    allowed[history.items[history.settled]] = False
    return allowed


def examples_of(cases: Iterable[Case], panel: Panel, live: Mask) -> Iterator[Example]:
    for case in cases:
        hearing = panel.hear(case.visit, panel.taste(case.visit), allowed_in(case, live))
        if example := example_of(case, hearing, panel):
            yield example


def example_of(case: Case, hearing: Hearing, panel: Panel) -> Example | None:
    """None if the ranker would not be asked, or if no order is better than another."""
    hits = np.isin(hearing.keys, case.wanted)
    if len(hearing.taste.items) and hits.any() and not hits.all():
        return Example(features(panel, hearing), hits)
    return None
