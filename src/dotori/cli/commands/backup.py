"""dotori backup: copy a collection into one file."""

from pathlib import Path
from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, progress_bars, say


def command(
    folder: Folder,
    target: Annotated[
        Path | None,
        typer.Argument(
            metavar="[TARGET]",
            help="A .zip file, or a folder for dated ones. Default: DIR/backups.",
        ),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
    keep: Annotated[
        int | None, typer.Option(metavar="N", help="Keep only the latest N in the folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Take a consistent copy of a collection, even while it is served and written."""
    from rich.filesize import decimal

    with (
        progress_bars() as progress,
        dotori.open(folder, create=False, progress=progress) as source,
    ):
        report = source.backup(target, overwrite=overwrite, keep=keep)
    if as_json:
        print_json(report)
        return
    say(f"Backed up to {report.path} ({decimal(report.size)}).")
    for path in report.removed:
        say(f"Removed {path}.")
