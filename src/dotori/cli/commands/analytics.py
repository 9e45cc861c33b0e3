"""dotori analytics"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, Traffic, given
from dotori.cli.output import print_json, print_rows, say, warn

if TYPE_CHECKING:
    from dotori.insights.report import AnalyticsReport, Figures

QUERY_CHARACTERS = 40

_COLUMNS = {
    "searches": ("searches", ","),
    "searchers": ("people", ","),
    "no_result_rate": ("empty", ".0%"),
    "click_rate": ("clicked", ".0%"),
    "click_position": ("position", ".1f"),
    "conversion_rate": ("bought", ".1%"),
    "latency_p50": ("p50 ms", ".1f"),
    "latency_p95": ("p95 ms", ".1f"),
}


def command(
    folder: Folder,
    days: Annotated[int | None, typer.Option(help="Up to today; 30 if unset.")] = None,
    interval: Annotated[str | None, typer.Option(metavar="day|hour", help="Of the rows.")] = None,
    timezone: Annotated[str | None, typer.Option(help="Such as Asia/Seoul; UTC if unset.")] = None,
    limit: Annotated[int | None, typer.Option(help="Queries in each list; 20 if unset.")] = None,
    traffic: Traffic = None,
    as_json: AsJson = False,
) -> None:
    """Show what people searched for, and what came of it."""
    options = given(days=days, interval=interval, timezone=timezone, limit=limit, traffic=traffic)
    with dotori.open(folder, create=False) as collection:
        report = collection.analytics(**options)
    if as_json:
        print_json(report)
    elif report.totals.searches:
        _print_report(report)
    else:
        say(f"No searches have been logged since {report.start[:10]}.")


def _print_report(report: "AnalyticsReport") -> None:
    width = len("2026-01-31" if report.interval == "day" else "2026-01-31T09:00")
    series = {each.start[:width].replace("T", " "): each for each in report.series if each.searches}
    _print_table(report.interval.title(), [*series.items(), ("All", report.totals)])
    lists = {"Top": report.top_queries, "No results": report.no_results}
    for title, queries in (lists | {"No clicks": report.no_clicks}).items():
        if queries:
            say("")
            _print_table(title, [(each.query[:QUERY_CHARACTERS], each) for each in queries])
    if report.simulated:
        warn(f"{report.simulated:,} searches were simulated. --traffic real leaves them out.")
    if report.sample < 1:
        warn(f"These are estimates from {report.sample:.1%} of people. Fewer --days reads more.")
    if report.bots:
        warn(f"{report.bots:,} requests were left out as bots'.")


def _print_table(title: str, rows: list[tuple[str, "Figures"]]) -> None:
    header = [title, *(heading for heading, _ in _COLUMNS.values())]
    print_rows([header, *([label, *_cells(vars(figures))] for label, figures in rows)])


def _cells(figures: Mapping[str, float | None]) -> list[str]:
    return [
        "-" if figures[name] is None else format(figures[name], form)
        for name, (_, form) in _COLUMNS.items()
    ]
