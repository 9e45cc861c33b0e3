"""dotori recommend: items for one visitor, or for every user."""

from typing import Annotated

import typer

import dotori
from dotori.cli.lists import Filter, Limit, Offset, User, print_list
from dotori.cli.options import AsJson, Folder, given, option, pairs
from dotori.cli.output import print_json
from dotori.model.errors import InvalidRequest


def command(
    folder: Folder,
    user: User = None,
    history: Annotated[
        list[str] | None, option("An item that the visitor liked. Repeatable.", "ID")
    ] = None,
    interests: Annotated[
        list[str] | None, option("Such as a category.", "TEXT", "--interests", "--interest")
    ] = None,
    context: Annotated[list[str] | None, option("Such as: region=Seoul", "NAME=VALUE")] = None,
    limit: Limit = None,
    offset: Offset = None,
    filter: Filter = None,
    strategy: Annotated[str | None, option("default, or one model, such as als.", "NAME")] = None,
    log: Annotated[
        bool, typer.Option(help="With --no-log it is a preview, and tries out no new item.")
    ] = True,
    buy_again: Annotated[
        bool, typer.Option("--buy-again", help="List what the user has bought before.")
    ] = False,
    everyone: Annotated[
        bool, typer.Option("--all", help="Print a line of JSON for every user.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Recommend items, each with its reason."""
    if everyone and (buy_again or user is not None):
        raise InvalidRequest("--all is for every user, so it takes no --user or --buy-again.")
    if buy_again and user is None:
        raise InvalidRequest("--buy-again needs --user.")
    options = given(
        user=user,
        history=history,
        interests=interests,
        context=pairs(context, "--context"),
        limit=limit,
        offset=offset,
        filter=filter,
        strategy=strategy,
        log=None if log else False,
    )
    with dotori.open(folder, create=False) as collection:
        if not everyone:
            ask = collection.buy_again if buy_again else collection.recommend
            print_list(ask(**options), offset, as_json)
            return
        for id, results in collection.recommend_all(**options):
            hits = [{"id": hit.id, "score": hit.score, "reason": hit.reason} for hit in results]
            print_json({"user": id, "hits": hits})
