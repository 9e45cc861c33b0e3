"""dotori track: load files of events into a collection."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli import reading
from dotori.cli.options import AsJson, Folder, column, given, pairs
from dotori.cli.output import print_json, progress_bars, say, warn

if TYPE_CHECKING:
    from dotori.model.events import TrackReport


def command(
    folder: Folder,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, TSV, JSON, JSON Lines, Parquet or Excel.")
    ],
    item_field: Annotated[str | None, column("The ids of documents.")] = None,
    user_field: Annotated[str | None, column("Who did it. An empty cell is a guest.")] = None,
    type_field: Annotated[str | None, column("view, click, cart, purchase and so on.")] = None,
    timestamp_field: Annotated[str | None, column("When it happened.")] = None,
    rating_field: Annotated[str | None, column("Ratings, on any scale.")] = None,
    quantity_field: Annotated[str | None, column("How many. Negative is a return.")] = None,
    value_field: Annotated[str | None, column("What the line was worth.")] = None,
    price_field: Annotated[str | None, column("Unit prices, if there are no values.")] = None,
    duration_field: Annotated[str | None, column("How long it lasted.")] = None,
    basket_field: Annotated[str | None, column("The ids of orders.")] = None,
    request_id_field: Annotated[str | None, column("The request that led to it.")] = None,
    id_field: Annotated[str | None, column("The ids of the events.")] = None,
    context_fields: Annotated[
        list[str] | None,
        column("Such as a region. Repeatable.", "--context-fields", "--context-field"),
    ] = None,
    type: Annotated[str | None, reading.option("The type of rows that have none.", "TYPE")] = None,
    types: Annotated[list[str] | None, reading.option("Such as: fav=cart", "NAME=TYPE")] = None,
    format: reading.Format = None,
    sheet: reading.Sheet = None,
    records_at: reading.RecordsAt = None,
    delimiter: reading.Delimiter = None,
    header_row: reading.HeaderRow = None,
    date_order: reading.DateOrder = None,
    decimal: reading.DecimalMark = None,
    as_json: AsJson = False,
) -> None:
    """Record what people did. Loading a file again counts nothing twice."""
    options = given(
        item_field=item_field,
        user_field=user_field,
        type_field=type_field,
        timestamp_field=timestamp_field,
        rating_field=rating_field,
        quantity_field=quantity_field,
        value_field=value_field,
        price_field=price_field,
        duration_field=duration_field,
        basket_field=basket_field,
        request_id_field=request_id_field,
        id_field=id_field,
        context_fields=context_fields,
        type=type,
        types=pairs(types, "--types"),
        format=format,
        sheet=sheet,
        records_at=records_at,
        delimiter=delimiter,
        header_row=header_row,
        date_order=date_order,
        decimal=decimal,
    )
    with progress_bars() as bars, dotori.open(folder, create=False, progress=bars) as collection:
        report = collection.track(file, **options)
    if as_json:
        print_json(report.to_dict())
    else:
        _summarise(file, report)
    _warn_about(file, report)
    if report.skipped:
        raise typer.Exit(1)


def _summarise(file: Path, report: "TrackReport") -> None:
    counts = {
        "already known": report.duplicates,
        "expired": report.expired,
        "skipped": sum(report.skipped.values()),
    }
    others = "".join(f", {count:,} {outcome}" for outcome, count in counts.items() if count)
    say(f"{file}: {report.tracked:,} tracked{others}")
    say("  " + ", ".join(f"{role}: {name}" for role, name in report.fields.items()))
    kinds = {"by guests": report.guests, "returns": report.returns}
    if any(kinds.values()):
        say("  " + ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count))


def _warn_about(file: Path, report: "TrackReport") -> None:
    for note in report.notes:
        warn(f"{file}: {note}")
    if report.outside_catalogue:
        warn(
            f"{file}: {report.outside_catalogue:,} events are for items that the collection lacks. "
            "They are kept, and count once those are added."
        )
    for cause, count in report.skipped.items():
        warn(f"{count:,} skipped: {cause}.")
    for problem in report.problems:
        warn(f"  {problem}")
