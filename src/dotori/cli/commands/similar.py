"""dotori similar: items that are like one, or that are bought with it."""

from typing import Annotated

import typer

import dotori
from dotori.cli.lists import Filter, Limit, Offset, User, print_list
from dotori.cli.options import AsJson, Folder, given


def command(
    folder: Folder,
    id: Annotated[str, typer.Argument(metavar="ID", help="A document's id.")],
    limit: Limit = None,
    offset: Offset = None,
    filter: Filter = None,
    user: User = None,
    strategy: Annotated[
        str | None, typer.Option(help="default, content or image.", metavar="NAME")
    ] = None,
    bought_together: Annotated[
        bool, typer.Option("--bought-together", help="List what shares baskets with it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the items that are like one."""
    options = given(limit=limit, offset=offset, filter=filter, user=user, strategy=strategy)
    with dotori.open(folder, create=False) as collection:
        ask = collection.bought_together if bought_together else collection.similar
        print_list(ask(id, **options), offset, as_json)
