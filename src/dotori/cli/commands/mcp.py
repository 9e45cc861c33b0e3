"""dotori mcp: let an AI assistant search a collection."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

import typer

import dotori
from dotori.cli.options import ViewFields, ViewFilter, listed
from dotori.model.errors import MissingDependency


def command(
    source: Annotated[
        str,
        typer.Argument(
            metavar="DIR|URL", help="A collection's folder, or its URL. DOTORI_KEY gives the key."
        ),
    ],
    filter: ViewFilter = None,
    fields: ViewFields = None,
) -> None:
    """Serve search, fetch and recommend to an AI assistant, by MCP on standard input and output."""
    if find_spec("mcp") is None:
        raise MissingDependency("This needs the MCP SDK. Run: pip install 'dotori[mcp]'")
    from dotori.mcp import server_for

    collection: dotori.Collection | dotori.RemoteCollection
    if source.lower().startswith(("http://", "https://")):
        collection = dotori.connect(source, key=os.environ.get("DOTORI_KEY"))
        name = unquote(collection.url.rpartition("/")[2])
    else:
        collection, name = dotori.open(source, create=False), Path(source).resolve().name
    with collection:
        is_whole = filter is None and not fields
        reader = collection if is_whole else collection.view(filter=filter, fields=listed(fields))
        # A wrong URL or key should stop it now, and not fail each call.
        reader.search(limit=0, log=False)
        server_for(reader, name).run()
