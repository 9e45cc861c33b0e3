"""The first stage of the funnel: every model's opinion of a visit, and the items they propose."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from dotori.model.protocols import Progress, silent
from dotori.recommenders.arrays import Keys, Mask, Scores
from dotori.recommenders.clock import Clock
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.facts import facts_of
from dotori.recommenders.history import Visit
from dotori.recommenders.models import MODELS
from dotori.recommenders.models.context import HOUR, part_of_day
from dotori.recommenders.recommender import Opinion, Recommender, Taste

RECENT_FADE, RECENT_ITEMS = 0.6, 8


class Seat(NamedTuple):
    """A model, the part of the history that it is shown, and how many items it may propose."""

    model: str
    proposals: int
    recent: bool = False

    @property
    def name(self) -> str:
        return f"{self.model}.recent" if self.recent else self.model


PERSONAL_SEATS = (
    Seat("gf_cf", 60),
    Seat("als", 25),
    Seat("item_knn", 15),
    Seat("user_knn", 25),
    Seat("next", 25),
    Seat("content", 5),
    Seat("together", 0),
    Seat("funk_svd", 0),
    Seat("gf_cf", 0, recent=True),
    Seat("content", 15, recent=True),
)
SEATS = (*PERSONAL_SEATS, Seat("trending", 30), Seat("popular", 15), Seat("context", 10))


class Hearing(NamedTuple):
    """What the models made of one visit. Tastes and opinions go by the names of the seats."""

    visit: Visit
    taste: Taste
    tastes: dict[str, Taste]
    opinions: dict[str, Opinion]
    keys: Keys
    """The candidates, in order of key."""


@dataclass(frozen=True)
class Panel:
    """The models that one body of evidence could fit."""

    models: Mapping[str, Recommender]
    facts: Scores
    clock: Clock

    @classmethod
    def fit(cls, evidence: Evidence, progress: Progress = silent, stage: str = "") -> Self:
        models, shared = {}, evidence.catalogue.fitted
        for done, (name, kind) in enumerate(MODELS.items(), start=1):
            if not kind.reads_events and name not in shared:
                shared[name] = kind.fit(evidence)
            if model := kind.fit(evidence) if kind.reads_events else shared[name]:
                models[name] = model
            progress(stage, done, len(MODELS))
        return cls(models, facts_of(evidence), evidence.clock)

    @property
    def size(self) -> int:
        return len(self.facts)

    def taste(self, visit: Visit) -> Taste:
        hour = {} if visit.time is None else {HOUR: part_of_day(visit.time)}
        return Taste.of(visit.history, self.size, {**hour, **visit.context})

    def hear(self, visit: Visit, taste: Taste, allowed: Mask) -> Hearing:
        recent = taste.fading(RECENT_FADE, RECENT_ITEMS)
        tastes, opinions = {}, {}
        # What was viewed or put in a cart, and is not excluded, is a candidate in its own right.
        proposed = [recent.items[allowed[recent.items]]]
        for seat in SEATS:
            if model := self.models.get(seat.model):
                name = seat.name
                tastes[name] = recent if seat.recent else taste
                opinions[name] = model.consult(tastes[name])
                if seat.proposals:
                    proposed.append(opinions[name].best(allowed, seat.proposals))
        return Hearing(visit, taste, tastes, opinions, np.unique(np.concatenate(proposed)))
