"""dotori export: write a collection as plain files."""

from pathlib import Path
from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, progress_bars, say


def command(
    folder: Folder,
    target: Annotated[Path, typer.Argument(metavar="TARGET", help="The folder to write in.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier export.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write the documents and events as JSON Lines, and the settings as JSON."""
    with (
        progress_bars() as progress,
        dotori.open(folder, create=False, progress=progress) as source,
    ):
        report = source.export(target, overwrite=overwrite)
    if as_json:
        print_json(report)
    else:
        counts = f"Documents: {report.documents:,}. Events: {report.events:,}."
        say(f"Exported to {report.path}. {counts}")
