"""dotori evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, given
from dotori.cli.output import print_json, print_rows, progress_bars, say, warn

if TYPE_CHECKING:
    from dotori.evaluate import EvaluationReport, StrategyResult


def command(
    folder: Folder,
    queries: Annotated[Path, typer.Option(help="BEIR's queries.jsonl, or TREC topics.")],
    qrels: Annotated[Path, typer.Option(help="The judgments, in BEIR's or TREC's form.")],
    strategy: Annotated[
        list[str] | None, typer.Option(help="Repeat it to compare others with the first.")
    ] = None,
    k: Annotated[
        list[int] | None, typer.Option("--k", "-k", help="A cut-off; 10 if unset. Repeatable.")
    ] = None,
    limit: Annotated[int | None, typer.Option(help="How many hits MRR and MAP look at.")] = None,
    tune: Annotated[
        bool, typer.Option("--tune", help="First choose the vectors' weight, and save it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure search against queries whose right answers are known."""
    from dotori.evaluate import EvaluationRequest, evaluate

    request = EvaluationRequest.of(
        given(queries=queries, qrels=qrels, strategy=strategy or None, k=k or None, limit=limit)
        | {"tune": tune}
    )
    with dotori.open(folder, create=False) as collection, progress_bars() as progress:
        report = evaluate(collection, request, progress)
    _warn_of_gaps(report)
    if as_json:
        print_json(report)
    else:
        _print_table(report)


def _warn_of_gaps(report: "EvaluationReport") -> None:
    gaps = {
        "Queries with no judgments, left out": report.unjudged_queries,
        "Judged queries that are not in the query file, left out": report.missing_queries,
        "Judged documents that are not in the collection": report.missing_documents,
    }
    for name, result in report.strategies.items():
        gaps[f"Queries for which {name} found nothing, scored as 0"] = result.no_hits
    for gap, ids in gaps.items():
        if ids:
            warn(f"{gap}: {len(ids):,} ({', '.join(ids[:5])}{', …' if ids[5:] else ''})")


def _print_table(report: "EvaluationReport") -> None:
    metrics = report.strategies[report.baseline].metrics
    columns = [["", *metrics]] + [
        [name, *(_cell(result, metric) for metric in metrics)]
        for name, result in report.strategies.items()
    ]
    print_rows([list(row) for row in zip(*columns, strict=True)])
    say(f"\nJudged queries: {report.queries:,}. MRR and MAP look at {report.limit:,} hits.")
    if report.tuned_weight is not None:
        say(f"Saved semantic.weight = {report.tuned_weight}. It was chosen on these same queries.")
    if len(report.strategies) > 1:
        say(f"Differences are from {report.baseline}; * marks p < 0.05 in a paired t-test.")


def _cell(result: "StrategyResult", metric: str) -> str:
    mean = f"{result.metrics[metric]:.4f}"
    if not (test := result.against_baseline.get(metric)):
        return mean
    p = "p<0.001" if test.p_value < 0.001 else f"p={test.p_value:.3f}"
    return f"{mean} ({test.difference:+.4f}, {p}){'*' if test.p_value < 0.05 else ''}"
