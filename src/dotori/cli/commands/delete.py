"""dotori delete: delete documents by id."""

from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, say


def command(
    folder: Folder,
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    as_json: AsJson = False,
) -> None:
    """Delete documents."""
    with dotori.open(folder, create=False) as collection:
        deleted = collection.delete(ids)
    missing = len(set(ids)) - deleted
    if as_json:
        print_json({"deleted": deleted})
    else:
        say(f"{deleted:,} deleted" + (f", {missing:,} not found" if missing else ""))
