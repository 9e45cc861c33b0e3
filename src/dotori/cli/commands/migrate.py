"""dotori migrate: move a collection to a cluster, or back."""

from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, progress_bars, say


def command(
    folder: Folder,
    store: Annotated[
        str | None, typer.Option(metavar="URL", help="PostgreSQL, with no password.")
    ] = None,
    index: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="A Solr node. Repeat it for each.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="Its name there. The default is the folder's.")
    ] = None,
    shards: Annotated[int | None, typer.Option(help="Parts of the Solr index.")] = None,
    replicas: Annotated[int | None, typer.Option(help="Copies of each part.")] = None,
    embedded: Annotated[
        bool, typer.Option("--embedded", help="Bring it back from its cluster.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Move a collection to a cluster, or back. A new folder joins the collection of its name."""
    nodes = ",".join(index) if index else None
    there = {"store": store, "index": nodes, "name": name, "shards": shards, "replicas": replicas}
    with progress_bars() as progress:
        report = dotori.migrate(folder, progress=progress, embedded=embedded, **there)
    if as_json:
        print_json(report)
    else:
        place = f"on {report.store}" if report.store else "embedded"
        say(f"{folder} is {'now ' * report.moved}{place}. Documents: {report.documents:,}.")
