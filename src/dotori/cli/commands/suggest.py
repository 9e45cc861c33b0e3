"""dotori suggest: complete the start of a query."""

from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, given
from dotori.cli.output import print_json, say


def command(
    folder: Folder,
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="What is typed so far.")],
    limit: Annotated[int | None, typer.Option(help="How many (10).", metavar="N")] = None,
    filter: Annotated[str | None, typer.Option(help="As in search.", metavar="TEXT")] = None,
    as_json: AsJson = False,
) -> None:
    """Suggest titles and popular queries."""
    with dotori.open(folder, create=False) as collection:
        suggestions = collection.suggest(" ".join(query), **given(limit=limit, filter=filter))
    if as_json:
        print_json({"suggestions": suggestions})
        return
    for suggestion in suggestions:
        say(suggestion)
