"""dotori demo: from nothing to a search page, in one command."""

import logging
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

import dotori
from dotori.cli.options import given
from dotori.cli.output import progress_bars, say, warn

if TYPE_CHECKING:
    from dotori.server.running import Listening


def command(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[URL or PATH]", help="Your site, folder or file. Unset, a sample."),
    ] = None,
    port: Annotated[int | None, typer.Option(help="8000 unless set; 0 picks a free one.")] = None,
) -> None:
    """Serve a search page for a sample shop, or for your own site or files."""
    from dotori.demo import folder_for, prepare
    from dotori.server.running import serve

    folder = folder_for(source)
    warn("Indexing your documents ..." if source else "Stocking an invented shop ...")
    with progress_bars() as progress, dotori.open(folder, progress=progress) as collection:
        prepare(collection, source)
        size = len(collection)

    def announce(listening: "Listening") -> None:
        say(f"The collection is in {folder}, with {size:,} document{'s' * (size != 1)}.")
        if listening.new_admin_key:
            say(f"Admin key, shown only this once: {listening.new_admin_key}")
        say(f"\n  Search page:    {listening.url}/collections/{quote(folder.name)}/page")
        say(f"  API reference:  {listening.url}/docs\n")
        say("Press Ctrl+C to stop.")

    if source is None:
        # The sample's tasks are extras. With no network one fails, which is no news.
        logging.disable(logging.WARNING)
    serve([folder], announce, access_log=False, **given(port=port))
