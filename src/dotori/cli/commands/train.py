"""dotori train"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, given
from dotori.cli.output import print_json, print_rows, progress_bars, say

if TYPE_CHECKING:
    from dotori.learn.report import Measures, RankerReport, TrainingReport, Validation

_HIDDEN = {"last_items": "their last items", "random_items": "a random few of their items"}


def command(
    folder: Folder,
    promote: Annotated[bool, typer.Option(help="Serve the result, or only report on it.")] = True,
    force: Annotated[
        bool,
        typer.Option("--force", help="Promote the recommender even if it is worse."),
    ] = False,
    keep_rollbacks: Annotated[
        bool, typer.Option("--keep-rollbacks", help="Promote nothing over a rollback. For cron.")
    ] = False,
    k: Annotated[
        int | None,
        typer.Option("--k", "-k", help="The length of the validated lists; 10 if unset."),
    ] = None,
    group_by: Annotated[
        str | None, typer.Option(help="Report exposure by the values of this field.")
    ] = None,
    queries: Annotated[
        Path | None, typer.Option(help="With --qrels, search learns from these, not from clicks.")
    ] = None,
    qrels: Annotated[Path | None, typer.Option(help="The judgments of --queries.")] = None,
    rollback: Annotated[
        bool, typer.Option("--rollback", help="Train nothing, and undo the last promotion.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(help="What to roll back: ranker or recommender.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fit the recommenders and the search ranker, validate them, and serve what wins."""
    if rollback and not promote:
        raise typer.BadParameter("--rollback changes the live version, so drop --no-promote.")
    if model and not rollback:
        raise typer.BadParameter("--model says what to roll back, so add --rollback.")
    options = given(promote=promote, k=k, group_by=group_by, queries=queries, qrels=qrels)
    options |= {"force": force, "keep_rollbacks": keep_rollbacks}
    with progress_bars() as bars, dotori.open(folder, create=False, progress=bars) as collection:
        if rollback:
            model = model or collection.models().latest
            version = collection.rollback(model)
        else:
            report = collection.train(**options)
    if as_json:
        print_json({"model": model, "version": version} if rollback else report)
    elif rollback and version:
        say(f"Version {version} of the {model} is live again.")
    elif rollback:
        say("Search is as it was before any ranker.")
    else:
        _print_report(report)


def _print_report(report: "TrainingReport") -> None:
    say(
        f"Trained in {report.seconds:.1f} s. Events: {report.events:,}. "
        f"Users: {report.users:,}. Items: {report.items:,}."
    )
    if report.validation:
        _print_validation(report.validation, report.default)
    say("")
    for name, needs in report.untrained.items():
        say(f"{name} is not trained: it needs {needs}.")
    if tried := report.comparison:
        say(f"nDCG on the latest events: {tried.new:.4f} new, against {tried.live:.4f} live.")
    for note in report.notes:
        say(note)
    if report.version:
        say(f"Version {report.version} is live, and its default strategy is {report.default}.")
    else:
        say(f"Nothing was promoted. The default strategy would be {report.default}.")
    if report.ranker:
        _print_ranker(report.ranker)


def _print_ranker(report: "RankerReport") -> None:
    counted = "Clicks" if report.source == "clicks" else "Relevant hits"
    searched = f"Searches: {report.searches:,}. Queries: {report.queries:,}."
    say(f"\n{searched} {counted}: {report.clicks:,}.")
    if report.examination:
        say("Examination by position: " + " ".join(f"{e:.2f}" for e in report.examination[:10]))
    if leading := list(report.importance.items())[:6]:
        say("Importance: " + ", ".join(f"{name} {share:.0%}" for name, share in leading))
    say(report.message)
    if report.version:
        reach = "every query" if report.generalizes else "the queries that it has seen"
        say(f"Version {report.version} of the ranker is live, for {reach}.")


def _print_validation(validation: "Validation", default: str) -> None:
    hidden = _HIDDEN.get(validation.split, f"their events after {validation.since}")
    say(f"Validated on {validation.users:,} users, by hiding {hidden}.\n")
    accuracy = [f"{name}@{validation.k}" for name in ("nDCG", "prec", "recall")]
    rows = [["", *accuracy, "coverage", "diversity", "novelty", "serendipity", "pop. bias"]]
    for name, measures in validation.models.items():
        rows.append([f"{name} *" if name == default else name, *_cells(measures)])
    print_rows(rows)
    if validation.rmse:
        say("\nRMSE: " + ", ".join(f"{name} {rmse:.3f}" for name, rmse in validation.rmse.items()))
    say("")
    exposure = validation.models[default].exposure
    shares = ([g, f"{exposure[g]:.1%}", f"{size:.1%}"] for g, size in validation.groups.items())
    print_rows([["", "exposure", "catalogue"], *shares])


def _cells(measures: "Measures") -> list[str]:
    return [
        *(f"{share:.4f}" for share in (measures.ndcg, measures.precision, measures.recall)),
        f"{measures.coverage:.1%}",
        "-" if measures.diversity is None else f"{measures.diversity:.2f}",
        f"{measures.novelty:.1f}",
        f"{measures.serendipity:.4f}",
        f"{measures.popularity_bias:.2f}",
    ]
