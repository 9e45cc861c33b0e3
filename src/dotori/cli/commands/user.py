"""dotori user: export or erase all that a collection holds about one person."""

from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, say


def command(
    folder: Folder,
    user: Annotated[str, typer.Argument(metavar="ID")],
    erase: Annotated[bool, typer.Option("--erase", help="Remove it all, for good.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print a user's events and logged requests as JSON, or erase them."""
    with dotori.open(folder, create=False) as collection:
        reply = collection.erase_user(user) if erase else collection.export_user(user)
    if erase and not as_json:
        say(f"{reply['events']:,} events and {reply['requests']:,} requests erased")
    else:
        print_json(reply)
