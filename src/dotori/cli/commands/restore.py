"""dotori restore: bring a collection back from a backup."""

from pathlib import Path
from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, progress_bars, say


def command(
    folder: Folder,
    backup: Annotated[Path, typer.Argument(metavar="FILE", help="What dotori backup wrote.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the collection that is in DIR.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Bring a collection back from a backup."""
    with progress_bars() as progress:
        report = dotori.restore(folder, backup, overwrite=overwrite, progress=progress)
    if as_json:
        print_json(report)
    else:
        moment = f"{report.created_at:%Y-%m-%d %H:%M:%S} UTC"
        say(f"Restored {folder} as of {moment}. Documents: {report.documents:,}.")
