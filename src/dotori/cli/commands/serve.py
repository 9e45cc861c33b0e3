"""dotori serve: serve collections over HTTP."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dotori.cli.options import given
from dotori.cli.output import say

if TYPE_CHECKING:
    from dotori.server.running import Listening


def command(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Each is served under its folder's name.")
    ],
    host: Annotated[str | None, typer.Option(help="Unset, only this machine can connect.")] = None,
    port: Annotated[int | None, typer.Option(help="8000 unless set; 0 picks a free one.")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes that answer searches.")] = None,
    cors: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site whose pages may call the API, or '*'."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The name under which a proxy passes requests on."),
    ] = None,
    rate_limit: Annotated[
        float | None, typer.Option(help="Requests a second for each public visitor; 0 for any.")
    ] = None,
    max_upload_mb: Annotated[int | None, typer.Option(help="The largest bulk load.")] = None,
    allow_private_crawls: Annotated[
        bool,
        typer.Option(
            "--allow-private-crawls", help="Let crawls started over HTTP reach private addresses."
        ),
    ] = False,
    access_log: Annotated[bool, typer.Option(help="Log each request.")] = True,
) -> None:
    """Serve collections over HTTP, with a console, and a search page for each."""
    from dotori.server.running import serve

    options = given(
        host=host,
        port=port,
        workers=workers,
        cors=cors,
        allow_host=allow_host,
        rate_limit=rate_limit,
        max_upload_mb=max_upload_mb,
        allow_private_crawls=allow_private_crawls,
        access_log=access_log,
    )
    serve(folders, _announce, **options)


def _announce(listening: "Listening") -> None:
    if listening.new_admin_key:
        say(f"Admin key, shown only this once: {listening.new_admin_key}")
    say(f"Serving {', '.join(listening.names)} at {listening.url}")
    say(f"The console is at {listening.url}/console, and the API reference at {listening.url}/docs")
