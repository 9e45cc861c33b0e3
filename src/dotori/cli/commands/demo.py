"""dotori demo: from nothing to a search page, in one command."""

import logging
import os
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
    """Serve a search page and the console for a sample shop, or for your own site or files."""
    from dotori.demo import folder_for, prepare
    from dotori.server.running import ADMIN_KEY_VARIABLE, serve
    from dotori.store.keys import new_secret

    folder = folder_for(source)
    warn("Indexing your documents ..." if source else "Stocking an invented shop ...")
    with progress_bars() as progress, dotori.open(folder, progress=progress) as collection:
        prepare(collection, source)
        size = len(collection)

    # The console's link carries an admin key that lasts for this run. The user's own stays unsaid.
    key = None if os.environ.get(ADMIN_KEY_VARIABLE, "").strip() else new_secret("admin")
    if key:
        os.environ[ADMIN_KEY_VARIABLE] = key

    def announce(listening: "Listening") -> None:
        say(f"The collection is in {folder}, with {size:,} document{'s' * (size != 1)}.")
        say(f"\n  Search page:    {listening.url}/collections/{quote(folder.name)}/page")
        say(f"  Console:        {listening.url}/console{f'#key={key}' if key else ''}")
        say(f"  API reference:  {listening.url}/docs\n")
        say("Press Ctrl+C to stop.")

    if source is None:
        # The sample's tasks are extras. With no network one fails, which is no news.
        logging.disable(logging.WARNING)
    serve([folder], announce, access_log=False, **given(port=port))
