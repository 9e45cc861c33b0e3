"""dotori get: print one document."""

from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json
from dotori.model.errors import NotFound


def command(
    folder: Folder, id: Annotated[str, typer.Argument(metavar="ID")], as_json: AsJson = True
) -> None:
    """Print a document as JSON."""
    with dotori.open(folder, create=False) as collection:
        if (document := collection.get(id)) is None:
            raise NotFound(f'No document of {folder} has the id "{id}".')
    print_json(document)
