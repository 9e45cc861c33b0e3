"""dotori publish: open a collection's search page to anyone."""

from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, given
from dotori.cli.output import print_json, say


def command(
    folder: Folder,
    filter: Annotated[str | None, typer.Option(help="Show only the documents that pass.")] = None,
    fields: Annotated[
        str | None, typer.Option(metavar="A,B", help="Show only these fields.")
    ] = None,
    actions: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Of search, suggest, recommend, events; all unless set."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let anyone who can reach the server use a collection's search page, with no key."""
    from dotori.server.access.owner import publish

    with dotori.open(folder, create=False) as collection:
        grant = publish(collection, **given(filter=filter, fields=fields, actions=actions))
    if as_json:
        print_json({"publication": grant.model_dump()})
    else:
        say(f"Published. With no key, anyone may now {grant}.")
