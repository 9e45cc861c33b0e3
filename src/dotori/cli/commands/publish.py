"""dotori publish: open a collection's search page to anyone."""

from typing import Annotated

import dotori
from dotori.cli.options import AsJson, Folder, ViewFields, ViewFilter, given, listed, option
from dotori.cli.output import print_json, say


def command(
    folder: Folder,
    filter: ViewFilter = None,
    fields: ViewFields = None,
    actions: Annotated[
        list[str] | None, option("Of search, suggest, recommend, events; all unless set.", "A,B")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let anyone who can reach the server use a collection's search page, with no key."""
    from dotori.server.access.owner import publish

    options = given(filter=filter, fields=listed(fields), actions=listed(actions))
    with dotori.open(folder, create=False) as collection:
        grant = publish(collection, **options)
    if as_json:
        print_json({"publication": grant.model_dump()})
    else:
        say(f"Published. With no key, anyone may now {grant}.")
