"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from dotori.model.errors import InvalidRequest

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The collection's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Traffic = Annotated[
    str | None, typer.Option(metavar="all|real|simulated", help="Which searches; all if unset.")
]


def option(help: str, metavar: str | None = None, *names: str, panel: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel)


def column(help: str, *names: str) -> Any:
    return option(help, "COLUMN", *names, panel="Columns")


ViewFilter = Annotated[str | None, option("Show only the documents that pass.")]
ViewFields = Annotated[list[str] | None, option("Show only these fields.", "A,B")]


def listed(texts: list[str] | None) -> list[str] | None:
    """The names of an option that may be repeated, and may have commas."""
    return [name.strip() for text in texts for name in text.split(",")] if texts else None


def pairs(texts: list[str] | None, option: str) -> dict[str, str] | None:
    for text in texts or []:
        if "=" not in text:
            raise InvalidRequest(f'{option} takes NAME=VALUE, and "{text}" has no "=".')
    return dict(text.split("=", 1) for text in texts) if texts else None


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The request types hold the defaults of the others."""
    return {name: value for name, value in options.items() if value is not None}
