"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The collection's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Traffic = Annotated[
    str | None, typer.Option(metavar="all|real|simulated", help="Which searches; all if unset.")
]


def option(help: str, metavar: str, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar)


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The request types hold the defaults of the others."""
    return {name: value for name, value in options.items() if value is not None}
