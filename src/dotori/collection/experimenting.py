"""Start, watch and end a collection's experiments."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from dotori.collection.arms import ServedArm
from dotori.experiments import assignment
from dotori.experiments.freezing import frozen
from dotori.experiments.history import Moment, history_of
from dotori.experiments.live import days_kept, report_of
from dotori.experiments.report import Report
from dotori.learn import RANKER, RECOMMENDER
from dotori.learn.held import HeldModels
from dotori.model.documents import as_id
from dotori.model.errors import InvalidRequest, NotFound
from dotori.model.experiments import Arm, Experiment, Frozen, Plan
from dotori.model.recommending import RecommendRequest
from dotori.model.requests import SearchRequest
from dotori.model.reranking import Surface
from dotori.model.scope import Scope
from dotori.model.values import SECONDS_PER_DAY
from dotori.search.tuning import check_rules
from dotori.store.locks import lock_of

if TYPE_CHECKING:
    from dotori.collection.parts import Parts


class Experiments:
    """See docs/experiments.md."""

    def __init__(self, parts: "Parts") -> None:
        self._parts = parts
        self._store = parts.arms.store
        self._held: dict[str, HeldModels[Any]] = {
            "recommender": HeldModels(parts.arms.folder, RECOMMENDER),
            "ranker": HeldModels(parts.arms.folder, RANKER),
        }
        """By the name under which an arm gives a version."""

    def start(self, name: str, **plan: Any) -> Experiment:
        """Fix a plan, and begin to serve its arms."""
        checked = Plan.of({"name": name, **plan})
        checked = checked.model_copy(update={"salt": checked.salt or secrets.token_hex(8)})
        with self._changing():
            self._check_room_for(checked)
            live = {name: held.live_number() for name, held in self._held.items()}
            arms = {name: self._frozen(checked, arm, live) for name, arm in checked.arms.items()}
            run = Experiment(
                plan=checked, frozen=arms, traffic=checked.traffic, started_at=time.time()
            )
            self._store.put(run)
        return run

    def __iter__(self) -> Iterator[Experiment]:
        """From oldest to newest."""
        return iter(self._store.all().values())

    def arm_of(self, name: str, user: str | int) -> str | None:
        """The arm that a user gets. None outside the traffic, and for an interleaving."""
        experiment, user = self._store.get(name), as_id(user)
        if experiment.plan.interleave or not assignment.takes_part(experiment, user):
            return None
        return assignment.arm_of(experiment.plan, user)

    def ramp(self, name: str, traffic: float) -> Experiment:
        """Change the share of users who take part. Nobody changes arm."""
        with self._changing():
            experiment = self._store.get(name)
            if time.time() >= experiment.end:
                raise InvalidRequest(f'"{name}" has ended. Start another.')
            self._store.put(ramped := Experiment.of({**dict(experiment), "traffic": traffic}))
        return ramped

    def report(self, name: str) -> Report:
        """The evidence so far, and the verdict if one is due."""
        return self._report(self._store.get(name))

    def history(self, name: str) -> list[Moment]:
        """How the evidence grew, at moments that divide the run's requests evenly."""
        experiment, behaviour = self._store.get(name), self._parts.behaviour
        behaviour.requests.flush()
        return history_of(experiment, behaviour.events)

    def stop(self, name: str) -> Report:
        """Give everyone the collection's own settings again, and keep the report."""
        with self._changing():
            experiment = self._ended(name)
            report = self._report(experiment)
            self._store.put(experiment, report.model_dump_json())
        return report

    def ship(self, name: str, arm: str | None = None) -> Experiment:
        """Stop, and give everyone the winner, or the arm that is named."""
        with self._changing():
            experiment = self._ended(name)
            plan, report = experiment.plan, self._report(experiment)
            if (arm := arm or report.winner) is None:
                verdict = self.report(name).verdict
                raise InvalidRequest(f"{verdict} To ship an arm all the same, name it.")
            if (arm := str(arm)) not in plan.arms:
                raise NotFound(f'"{name}" has no arm "{arm}". It has: {", ".join(plan.arms)}.')
            changes = _changes(plan.arms[arm], plan.surface)
            check_rules(self._parts.store.settings().changed(changes))
            for option, held in self._held.items():
                if number := getattr(plan.arms[arm], option):
                    held.make_live(number)
            self._parts.indexer.configure(changes)
            shipped = experiment.model_copy(update={"shipped": arm})
            self._store.put(shipped, report.model_dump_json())
        return shipped

    @contextmanager
    def _changing(self) -> Iterator[None]:
        index = self._parts.text_index
        with lock_of(self._parts.arms.folder, "experiments"):
            try:
                yield
                index.healing(index.announce)
            finally:
                # An experiment that has ended may yet be shipped, until the next takes its place.
                latest = {each.plan.surface: each for each in self}.values()
                arms = [arm for each in latest if not each.shipped for arm in each.frozen.values()]
                for option, held in self._held.items():
                    held.release_all_but({getattr(arm, option) for arm in arms})

    def _check_room_for(self, plan: Plan) -> None:
        for other in self:
            if other.plan.name == plan.name:
                raise InvalidRequest(
                    f'"{plan.name}" has been started, and a plan cannot be changed. '
                    "Choose another name."
                )
            if other.plan.surface == plan.surface and time.time() < other.end:
                raise InvalidRequest(
                    f'"{other.plan.name}" is running on {plan.surface}. Stop it, or let it end.'
                )
        if (kept := days_kept(self._parts.store.settings().events)) <= plan.days:
            raise InvalidRequest(
                f"Requests or events are kept for {kept:g} days, so those of a {plan.days:g}-day "
                "run would expire. Raise events.keep_requests_days or events.keep_days."
            )

    def _frozen(self, plan: Plan, arm: Arm, live: dict[str, int | None]) -> Frozen:
        """Try the arm out too, so that one that cannot be served fails here and not for users."""
        parts, index = self._parts, self._parts.text_index
        settings = frozen(parts.store.settings(), _changes(arm, plan.surface))
        check_rules(settings)
        numbers = {option: getattr(arm, option) or live[option] for option in self._held}
        for option, number in numbers.items():
            if number:
                self._held[option].hold(number)
        fixed = Frozen(settings=settings.model_dump(mode="json", exclude_unset=True), **numbers)
        asked = {"user": "trial", "strategy": getattr(settings.strategies, plan.surface)}
        request = (
            SearchRequest.of({"query": "trial", **asked})
            if plan.surface == "search"
            else RecommendRequest.of(asked)
        )
        index.healing(lambda: ServedArm(parts, fixed).answer(index.snapshot(), request, Scope()))
        return fixed

    def _ended(self, name: str) -> Experiment:
        experiment = self._store.get(name)
        return experiment.model_copy(update={"stopped_at": experiment.stopped_at or time.time()})

    def _report(self, experiment: Experiment) -> Report:
        """It is worked out anew for as long as that can be done, since events may come late."""
        behaviour, kept = self._parts.behaviour, days_kept(self._parts.store.settings().events)
        has_expired = time.time() > experiment.started_at + kept * SECONDS_PER_DAY
        if has_expired and (saved := self._store.report(experiment.plan.name)):
            return Report.model_validate_json(saved)
        behaviour.requests.flush()
        report = report_of(experiment, behaviour.events)
        if has_expired:
            report.status, report.winner = "invalid", None
            report.verdict = (
                f"No verdict: its first requests or events expired after {kept:g} days."
            )
        return report


def _changes(arm: Arm, surface: Surface) -> dict[str, Any]:
    """What `configure` must be given for everyone to get an arm."""
    if arm.strategy == "default":
        return arm.settings
    return {**arm.settings, "strategies": {surface: arm.strategy}}
