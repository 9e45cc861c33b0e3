"""dotori unpublish: make a collection private again."""

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, say


def command(folder: Folder, as_json: AsJson = False) -> None:
    """Require a key again for a collection's search page."""
    from dotori.server.access.owner import unpublish

    with dotori.open(folder, create=False) as collection:
        unpublish(collection)
    if as_json:
        print_json({"publication": None})
    else:
        say("Private. Every request now needs a key.")
