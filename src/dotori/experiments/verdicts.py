"""Weigh the results, and say what they mean in a plain sentence."""

from typing import NamedTuple

from dotori.experiments.report import MetricResult, Outcome, Report, Status
from dotori.stats.differences import Difference

LEAST_USERS = 30
"""In each arm. The tests take means to be normal, and those of fewer users are not."""
SPLIT_ALPHA = 0.001


class Design(NamedTuple):
    weights: dict[str, float]
    """The planned split. The first arm is the control."""
    alpha: float = 0.05
    min_effect: float = 0.05
    sequential: bool = False
    due: str | None = None
    """While the experiment runs, when it will end."""
    was_cut_short: bool = False

    @property
    def control(self) -> str:
        return next(iter(self.weights))

    @property
    def is_withheld(self) -> bool:
        """Whoever may stop a fixed-horizon test when it looks good finds winners in noise."""
        return not self.sequential and (self.due is not None or self.was_cut_short)


def concluded(
    design: Design,
    users: dict[str, int],
    split_p_value: float,
    metrics: dict[str, MetricResult],
    guardrail_count: int,
    lower_is_better: bool,
) -> Report:
    """`metrics` has the primary metric first, and then the guardrails."""
    metric, *guardrails = list(metrics)[: 1 + guardrail_count]
    breaches = {
        (arm, name): outcome.against_control
        for name in guardrails
        for arm, outcome in metrics[name].arms.items()
        if outcome.finding == "worse" and outcome.against_control and outcome.users >= LEAST_USERS
    }
    arms = metrics[metric].arms
    tests = {arm: test for arm, outcome in arms.items() if (test := outcome.against_control)}
    best_first = sorted(tests, key=lambda arm: tests[arm].difference, reverse=not lower_is_better)
    tests = {arm: tests[arm] for arm in best_first}
    status: Status
    if split_p_value < SPLIT_ALPHA:
        status, winner, verdict = "invalid", None, _uneven(design, users, split_p_value)
    else:
        harmful = {arm for arm, _ in breaches}
        status, winner, verdict = _weighed(design, metric, arms, tests, harmful)
        for (arm, name), test in breaches.items():
            verdict += f" {arm} breaks a guardrail: its {name} is {_change(test, design)}."
    leading = tests.get(winner or "") or next(iter(tests.values()), None)
    return Report(
        status=status,
        verdict=verdict,
        winner=winner,
        p_value=leading.p_value if leading else None,
        lift=leading.lift if leading else None,
        metric=metric,
        control=design.control,
        alpha=design.alpha,
        users=users,
        split_p_value=split_p_value,
        guardrails=guardrails,
        metrics=metrics,
    )


def _weighed(
    design: Design,
    metric: str,
    arms: dict[str, Outcome],
    tests: dict[str, Difference],
    harmful: set[str],
) -> tuple[Status, str | None, str]:
    def about(arm: str) -> str:
        return f"{metric} with {arm} is {_change(tests[arm], design)}"

    undecided: Status = "running" if design.due else "inconclusive"
    if design.is_withheld and design.due:
        return undecided, None, f"No verdict until the planned end, {design.due}."
    if design.is_withheld:
        return undecided, None, "No verdict: it was stopped before its planned end."
    if (fewest := min(outcome.users for outcome in arms.values())) < LEAST_USERS:
        need = f"each arm needs {LEAST_USERS} users with a value for {metric}, and one has {fewest}"
        return undecided, None, f"No winner{' yet' if design.due else ''}: {need}."
    better = [arm for arm in tests if arms[arm].finding == "better"]
    if safe := [arm for arm in better if arm not in harmful]:
        verdict = f"{safe[0]} wins: {about(safe[0])}."
        if safe[1:]:
            verdict += f" {', '.join(safe[1:])} also beat {design.control}, and may be as good."
        return "winner", safe[0], verdict
    best = next(iter(tests))
    if all(arms[arm].finding == "worse" for arm in tests):
        return "winner", design.control, f"{design.control} wins: {about(best)}."
    if better:
        return undecided, None, f"No winner, although {about(better[0])}."
    if all(_is_within(test, design.min_effect) for test in tests.values()):
        bound = f"no arm changes {metric} by as much as {100 * design.min_effect:g}%"
        return "no_difference", None, f"No winner: {bound}; {about(best)}."
    if design.due:
        return undecided, None, f"No winner yet: {about(best)}. It runs until {design.due}."
    return undecided, None, f"No winner: {about(best)}. That could be chance."


def _is_within(test: Difference, effect: float) -> bool:
    return test.lift_interval is not None and max(map(abs, test.lift_interval)) < effect


def _change(test: Difference, design: Design) -> str:
    p = "p < 0.0001" if test.p_value < 0.0001 else f"p = {test.p_value:.2g}"
    if not test.difference:
        return f"the same as with {design.control} ({p})"
    if test.lift is not None and test.lift_interval:
        size, ends = f"{abs(test.lift):.1%}", [f"{end:+.1%}" for end in test.lift_interval]
    else:
        size, ends = f"{abs(test.difference):.3g}", [f"{end:+.3g}" for end in test.interval]
    way, level = "higher" if test.difference > 0 else "lower", f"{100 * (1 - design.alpha):g}%"
    return f"{size} {way} than with {design.control} ({level} interval {' to '.join(ends)}, {p})"


def _uneven(design: Design, users: dict[str, int], p_value: float) -> str:
    seen = " : ".join(f"{count:,}" for count in users.values())
    planned = " : ".join(f"{design.weights[arm]:g}" for arm in users)
    return (
        f"No verdict: the arms have {seen} users, which a split of {planned} does not give by "
        f"chance (p = {p_value:.1g}). Find out which users were lost, and run it again."
    )
