"""From each user's values to a report. Live experiments and outside tables both come here."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from dotori.experiments.report import MetricResult, Outcome, Report, Test
from dotori.experiments.verdicts import Design, concluded
from dotori.stats.differences import Difference, Standard, preference_test, welch_test, z_test
from dotori.stats.estimates import Estimate, Values, mean_of, ratio_of, share_of
from dotori.stats.split import split_p_value


class Measure(NamedTuple):
    name: str
    test: Test
    estimates: dict[str, Estimate]
    lower_is_better: bool = False
    tolerance: float = 0.0

    @classmethod
    def of(
        cls,
        name: str,
        values: Mapping[str, Values],
        per: Mapping[str, Values] | None = None,
        is_share: bool = False,
        lower_is_better: bool = False,
        tolerance: float = 0.0,
    ) -> Self:
        """`values` and `per` have, for each arm, a number for each user."""
        test: Test
        if per is not None:
            test, estimates = "delta", {arm: ratio_of(v, per[arm]) for arm, v in values.items()}
        elif is_share:
            test, estimates = "z", {a: share_of(float(v.sum()), len(v)) for a, v in values.items()}
        else:
            test, estimates = "welch", {arm: mean_of(v) for arm, v in values.items()}
        return cls(name, test, estimates, lower_is_better, tolerance)


def analyse(
    design: Design,
    users: dict[str, int],
    primary: Measure,
    guardrails: Sequence[Measure] = (),
    others: Sequence[Measure] = (),
) -> Report:
    """Only the primary metric can pick a winner. The `others` get values, and no test."""
    rivals = len(users) - 1
    standard = None if design.is_withheld else _standard(design, rivals)
    metrics = {primary.name: _result(primary, design.control, standard)}
    # Guardrails are watched throughout, so until the planned end their test is sequential.
    watching = design._replace(sequential=design.sequential or design.is_withheld)
    for guardrail in guardrails:
        standard = _standard(watching, rivals * len(guardrails))
        metrics[guardrail.name] = _result(guardrail, design.control, standard)
    metrics |= {other.name: _result(other, design.control, None) for other in others}
    split = split_p_value(list(users.values()), [design.weights[arm] for arm in users])
    return concluded(design, users, split, metrics, len(guardrails), primary.lower_is_better)


def analyse_preferences(design: Design, users: int, shares: Values) -> Report:
    """Of an interleaving, from the candidate's share of each clicking user's clicks."""
    control, candidate = design.weights
    share, count = float(shares.mean()) if len(shares) else None, len(shares)
    arms = {
        control: Outcome(value=None if share is None else 1 - share, users=count),
        candidate: (outcome := Outcome(value=share, users=count)),
    }
    if count > 1 and not design.is_withheld:
        outcome.against_control = test = preference_test(shares, _standard(design, 1))
        if test.p_value < design.alpha:
            outcome.finding = "better" if test.difference > 0 else "worse"
    metrics = {"click_share": MetricResult(test="preference", arms=arms)}
    return concluded(design, dict.fromkeys(arms, users), 1.0, metrics, 0, False)


def _standard(design: Design, comparisons: int) -> Standard:
    return Standard(design.alpha, comparisons, design.min_effect if design.sequential else None)


def _result(measure: Measure, control: str, standard: Standard | None) -> MetricResult:
    baseline, arms = measure.estimates[control], {}
    compare = z_test if measure.test == "z" else welch_test
    for arm, estimate in measure.estimates.items():
        value = estimate.mean if estimate.users else None
        arms[arm] = outcome = Outcome(value=value, users=estimate.users)
        if standard is None or arm == control or min(baseline.users, estimate.users) < 2:
            continue
        outcome.against_control = test = compare(baseline, estimate, standard)
        if test.p_value >= standard.alpha:
            continue
        if (test.difference < 0) == measure.lower_is_better:
            outcome.finding = "better"
        elif not measure.tolerance or _is_beyond(test, measure.tolerance * abs(baseline.mean)):
            outcome.finding = "worse"
    return MetricResult(test=measure.test, arms=arms)


def _is_beyond(test: Difference, margin: float) -> bool:
    low, high = test.interval
    return low > margin or high < -margin
