"""Print experiments and their reports."""

import time
from typing import TYPE_CHECKING

from dotori.cli.output import print_json, print_rows, say, warn

if TYPE_CHECKING:
    from dotori.experiments.report import Outcome, Report
    from dotori.model.experiments import Experiment


def summary_of(experiment: "Experiment") -> str:
    plan, end = experiment.plan, time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(experiment.end))
    if experiment.shipped:
        state = f"shipped {experiment.shipped}"
    elif time.time() < experiment.end:
        state = f"running for {100 * experiment.traffic:g}% of users until {end}"
    else:
        state = f"ended {end}"
    method = "interleaved" if plan.interleave else f"by {plan.metric}"
    return f"{plan.name}: {' vs '.join(plan.arms)} on {plan.surface}, {method}; {state}"


def print_experiment(experiment: "Experiment", as_json: bool) -> None:
    if as_json:
        print_json(experiment.model_dump())
    else:
        say(summary_of(experiment))


def print_report(report: "Report", as_json: bool) -> None:
    for note in report.notes:
        warn(note)
    if as_json:
        print_json(report.model_dump())
        return
    rows = [["", *report.users], ["users", *(f"{count:,}" for count in report.users.values())]]
    for name, result in report.metrics.items():
        role = " (guardrail)" * (name in report.guardrails) + " (primary)" * (name == report.metric)
        rows.append([name + role, *map(_cell, result.arms.values())])
    print_rows(rows)
    say(f"\n{report.verdict}")


def _cell(outcome: "Outcome") -> str:
    if outcome.value is None:
        return "-"
    value = f"{outcome.value:,.0f}" if abs(outcome.value) >= 1_000 else f"{outcome.value:.4g}"
    if not (test := outcome.against_control):
        return value
    lift = "" if test.lift is None else f"{test.lift:+.1%}, "
    return f"{value} ({lift}{'p<0.0001' if test.p_value < 0.0001 else f'p={test.p_value:.2g}'})"
