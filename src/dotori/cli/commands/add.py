"""dotori add: load files and folders into a collection."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli import reading
from dotori.cli.options import AsJson, Folder, column, given
from dotori.cli.output import print_json, progress_bars, say, warn
from dotori.model.errors import NotFound

if TYPE_CHECKING:
    from dotori.ingest import SourceReport

PROBLEMS_SHOWN = 20


def command(
    folder: Folder,
    source: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE...",
            help="CSV, TSV, JSON, JSON Lines, Parquet or Excel files; other files; or folders.",
        ),
    ],
    id_field: Annotated[str | None, column("The column of ids.")] = None,
    title_field: Annotated[str | None, column("The column of titles.")] = None,
    url_field: Annotated[str | None, column("The column of links.")] = None,
    image_field: Annotated[str | None, column("The column of image links.")] = None,
    format: reading.Format = None,
    sheet: reading.Sheet = None,
    records_at: reading.RecordsAt = None,
    delimiter: reading.Delimiter = None,
    header_row: reading.HeaderRow = None,
    date_order: reading.DateOrder = None,
    decimal: reading.DecimalMark = None,
    text_fields: Annotated[
        list[str] | None,
        reading.option(
            "Keep a column as text. Repeatable.", "COLUMN", "--text-fields", "--text-field"
        ),
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(help="Where a folder's files are published.", metavar="URL")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add or replace documents. Bad rows are reported, the others load, and the exit code is 1."""
    from dotori.ingest import Load, LoadRequest

    options = given(
        source=source,
        id_field=id_field,
        title_field=title_field,
        url_field=url_field,
        image_field=image_field,
        format=format,
        sheet=sheet,
        records_at=records_at,
        delimiter=delimiter,
        header_row=header_row,
        date_order=date_order,
        decimal=decimal,
        text_fields=text_fields,
        base_url=base_url,
    )
    request = LoadRequest.of(options)
    with progress_bars() as progress, ExitStack() as opened:
        collection = None
        with suppress(NotFound):
            collection = opened.enter_context(dotori.open(folder, create=False, progress=progress))
        load = Load(request, collection, progress)
        # Only sources that can be read are worth a new collection.
        if collection is None:
            collection = opened.enter_context(dotori.open(folder, progress=progress))
        report = load.run(collection)
    for part in report.sources:
        if not as_json:
            _summarise(part)
        _warn_about(part)
    if as_json:
        print_json(report.to_dict())
    if report.problems:
        raise typer.Exit(1)


def _summarise(report: "SourceReport") -> None:
    counts = {
        "changed": report.changed,
        "unchanged": report.unchanged,
        "removed": report.removed,
        "left out": len(report.problems),
    }
    others = "".join(f", {count:,} {outcome}" for outcome, count in counts.items() if count)
    say(f"{report.source}: {report.added:,} added{others}")
    if report.fields:
        columns = {role: name or "(none)" for role, name in report.fields.items()}
        columns["id"] = report.fields["id"] or "(generated)"
        say("  " + ", ".join(f"{role}: {name}" for role, name in columns.items()))


def _warn_about(report: "SourceReport") -> None:
    for note in report.notes:
        warn(f"{report.source}: {note}")
    for problem in report.problems[:PROBLEMS_SHOWN]:
        warn(str(problem))
    if (more := len(report.problems) - PROBLEMS_SHOWN) > 0:
        warn(f"... and {more:,} more. --json lists them all.")
