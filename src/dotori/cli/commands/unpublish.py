"""dotori unpublish: make a collection private again."""

import dotori
from dotori.cli.options import Folder
from dotori.cli.output import say


def command(folder: Folder) -> None:
    """Require a key again for a collection's search page."""
    from dotori.server.access.owner import unpublish

    with dotori.open(folder, create=False) as collection:
        unpublish(collection)
    say("Private. Every request now needs a key.")
