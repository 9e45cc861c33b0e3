"""Learn the rankers from earlier events, and judge everything on the latest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np

from dotori.learn.contest import Replay, replay, winner
from dotori.learn.examples import Example, Examples, examples_of
from dotori.learn.measures import Yardstick
from dotori.learn.ranking import fit_trees, fit_weights
from dotori.learn.ratings import rmse_of
from dotori.learn.report import Validation
from dotori.learn.splits import ENOUGH_USERS, Case, Split, Subset, cases_of
from dotori.model.protocols import Progress
from dotori.recommenders.evidence import Catalogue, Evidence
from dotori.recommenders.funnel import Funnel
from dotori.recommenders.interactions import Labels
from dotori.recommenders.panel import Panel
from dotori.recommenders.ranker import Ranker

BLEND, LINEAR, RANKER = "blend", "linear", "ranker"

VALIDATED_CASES = 2_000
CASES_OF_A_WINDOW = 4_000
EXAMPLES_FOR_WEIGHTS = 50
EXAMPLES_FOR_TREES = 300


class Verdict(NamedTuple):
    winner: str
    ranker: Ranker
    validation: Validation | None
    notes: list[str]

    def funnel(self, panel: Panel) -> Funnel:
        return Funnel(panel, self.ranker, self.winner if self.winner in panel.models else None)


@dataclass(frozen=True)
class Validator:
    subset: Subset
    catalogue: Catalogue
    groups: Labels | None
    k: int
    progress: Progress

    def verdict(self, splits: Sequence[Split]) -> Verdict:
        """The first split is the latest. No ranker sees its hidden events before it is judged."""
        latest, *earlier = splits
        examples: list[Example] = []
        for number, split in enumerate(earlier, start=1):
            examples += self._examples(split, f"Earlier window {number}")
        past = self.subset(latest.past)
        cases = list(cases_of(past, self.subset(latest.future)))
        if latest.method == "time":
            judged, spare = cases[:VALIDATED_CASES], []
        else:  # With no time to split by, the rankers learn from the users that are not judged.
            share = min(VALIDATED_CASES, max(ENOUGH_USERS, len(cases) // 2))
            judged, spare = cases[:share], cases[share:]
        if (users := sum(len(case.wanted) > 0 for case in judged)) < ENOUGH_USERS:
            note = (
                f"Validation needs {ENOUGH_USERS} users who liked two or more items, and has "
                f"{users}. A fixed blend of the models serves until there are more."
            )
            return Verdict(BLEND, Ranker.blend(), None, [note])

        evidence, live = Evidence(past, self.catalogue), self.catalogue.live
        panel = Panel.fit(evidence, self.progress, "Fitting for validation")
        examples += examples_of(counted(spare, "Replaying requests", self.progress), panel, live)
        rankers = self._rankers(examples)
        found = replay(counted(judged, "Validating", self.progress), panel, rankers, live, self.k)
        best, validation = self._judge(found, rankers, panel, evidence, latest, judged)
        notes = _notes(best, validation, len(examples))
        if latest.method == "time" and best in (LINEAR, RANKER):
            # The latest window is the most like what is to come, so the winner learns from it too.
            rankers = self._rankers(examples + found.examples, trees=best == RANKER)
        return Verdict(best, rankers.get(best, rankers[BLEND]), validation, notes)

    def _examples(self, split: Split, stage: str) -> list[Example]:
        past = self.subset(split.past)
        cases = list(cases_of(past, self.subset(split.future), CASES_OF_A_WINDOW))
        panel = Panel.fit(Evidence(past, self.catalogue), self.progress, f"{stage}: fitting")
        replayed = counted(cases, f"{stage}: replaying requests", self.progress)
        return list(examples_of(replayed, panel, self.catalogue.live))

    def _rankers(self, examples: list[Example], trees: bool = True) -> dict[str, Ranker]:
        """With the simplest first, which wins a tie."""
        rankers = {BLEND: Ranker.blend()}
        if len(examples) >= EXAMPLES_FOR_WEIGHTS:
            self.progress("Learning to rank", 0, 1)
            rankers[LINEAR] = fit_weights(Examples.of(examples))
            if trees and len(examples) >= EXAMPLES_FOR_TREES:
                rankers[RANKER] = fit_trees(examples, rankers[LINEAR])
            self.progress("Learning to rank", 1, 1)
        return rankers

    def _judge(
        self,
        found: Replay,
        rankers: dict[str, Ranker],
        panel: Panel,
        evidence: Evidence,
        split: Split,
        cases: Sequence[Case],
    ) -> tuple[str, Validation]:
        funnel = Funnel(panel, rankers[BLEND])
        yardstick = Yardstick(
            found.wanted, found.lists["popular"], funnel, evidence, self.groups, self.k
        )
        ndcgs = {name: yardstick.ndcgs(lists) for name, lists in found.lists.items()}
        names = sorted(ndcgs, key=lambda name: -ndcgs[name].mean())
        # Trees age worse than weights as tastes drift, so over time they must win clearly.
        trusted = (LINEAR,) if split.method == "time" else (LINEAR, RANKER)
        learnt = [name for name in trusted if name in rankers]
        return winner(ndcgs, learnt or [BLEND]), Validation(
            split=split.method,
            since=_moment(np.nanmax(evidence.events.times)) if split.method == "time" else None,
            users=len(found.wanted),
            k=self.k,
            models={name: yardstick.measure(found.lists[name]) for name in names},
            rmse=rmse_of(funnel, evidence, cases),
            groups=yardstick.groups,
        )


def counted(cases: Sequence[Case], stage: str, progress: Progress) -> Iterator[Case]:
    for done, case in enumerate(cases, start=1):
        yield case
        if done % 100 == 0 or done == len(cases):
            progress(stage, done, len(cases))


def _notes(best: str, validation: Validation, examples: int) -> list[str]:
    notes = []
    if examples < EXAMPLES_FOR_TREES:
        notes.append(
            f"The LightGBM ranker needs {EXAMPLES_FOR_TREES} past requests to learn from, and has "
            f"{examples}. Something simpler serves until there are more."
        )
    if best not in (BLEND, LINEAR, RANKER):
        notes.append(f"{best} alone beat every combination of the models, so it serves alone.")
    elif (first := next(iter(validation.models))) != best:
        notes.append(f"{first} leads {best} by no more than chance would, so {best} serves.")
    return notes


def _moment(seconds: float) -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    return moment.isoformat(timespec="seconds")
