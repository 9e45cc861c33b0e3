"""Analyse an experiment that was run elsewhere, from a table with a row for each user."""

from os import PathLike
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from dotori.experiments.analysis import Measure, analyse
from dotori.experiments.report import Report
from dotori.experiments.rows import column_named, users_by_arm
from dotori.experiments.verdicts import Design
from dotori.model.errors import InvalidRequest
from dotori.model.experiments import TOLERANCES, Alpha, Effect, Tolerance, Weight
from dotori.model.options import UserPath
from dotori.model.reranking import Id, OneOrSeveral
from dotori.tables import ReadOptions, open_table

_CONTROL_NAMES = ("control", "ctrl", "baseline", "default", "original", "old", "대조군", "기존")


class AnalysisRequest(ReadOptions):
    source: UserPath
    arm: str
    metric: str
    per: str | None = None
    """The column that the metric is a rate of, such as requests for clicks."""
    user: str | None = None
    control: Id | None = None
    guardrails: Annotated[dict[str, Tolerance], TOLERANCES] = Field(default_factory=dict)
    lower_is_better: Annotated[tuple[str, ...], OneOrSeveral] = ()
    split: dict[Id, Weight] | None = None
    """The planned weight of each arm. Unset, they are equal."""
    empty: Literal["zero", "skip"] | None = None
    min_effect: Effect = 0.05
    sequential: bool = False
    alpha: Alpha = 0.05


def analyze_experiment(source: str | PathLike[str], **options: Any) -> Report:
    """Compare the arms of a table with a row for each user. See docs/experiments.md."""
    request = AnalysisRequest.of({"source": source, **options})
    table = open_table(request.source, request)
    metric, per = column_named(table, request.metric), request.per
    per = column_named(table, per) if per else None
    guardrails = {column_named(table, name): t for name, t in request.guardrails.items()}
    lower = {column_named(table, name) for name in request.lower_is_better}
    if metric in guardrails:
        raise InvalidRequest(f'"{metric}" is the primary metric, so it needs no guardrail.')
    columns = list(dict.fromkeys([metric, *guardrails, *([per] if per else [])]))
    summed = {metric, per} if per else set()
    arms = users_by_arm(table, request.arm, request.user, columns, summed, request.empty)
    weights = _weights(request, sorted(arms))

    def measure(name: str, per: str | None = None) -> Measure:
        values = {arm: arms[arm][name] for arm in weights}
        denominators = {arm: arms[arm][per] for arm in weights} if per else None
        is_share = all(np.isin(numbers, (0, 1)).all() for numbers in values.values())
        label, tolerance = f"{name} per {per}" if per else name, guardrails.get(name, 0.0)
        return Measure.of(label, values, denominators, is_share, name in lower, tolerance)

    report = analyse(
        Design(weights, request.alpha, request.min_effect, request.sequential),
        {arm: len(arms[arm][metric]) for arm in weights},
        measure(metric, per),
        [measure(name) for name in guardrails],
    )
    report.notes = table.notes
    if report.status == "invalid" and not request.split:
        report.notes.append(
            f'Check "{request.arm}" for stray values: it has {", ".join(weights)}. '
            "If the arms were meant to be unequal, give --split ARM=WEIGHT for each."
        )
    return report


def _weights(request: AnalysisRequest, arms: list[str]) -> dict[str, float]:
    """With the control first."""
    listing = f"The arms are: {', '.join(arms)}."
    usual = next((arm for arm in arms if arm.casefold() in _CONTROL_NAMES), arms[0])
    if (control := request.control or usual) not in arms:
        raise InvalidRequest(f'The control "{control}" is not an arm. {listing}')
    split = request.split or dict.fromkeys(arms, 1.0)
    if set(split) != set(arms):
        raise InvalidRequest(f"The split must give a weight to each arm, and no other. {listing}")
    return {arm: split[arm] for arm in (control, *arms)}
