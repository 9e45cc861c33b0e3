"""dotori analyze: show the tokens of a text."""

from pathlib import Path
from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson
from dotori.cli.output import inert, out, print_json


def command(
    text: Annotated[list[str], typer.Argument(metavar="TEXT")],
    collection: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use this collection's settings.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the tokens that a text is indexed and searched by."""
    from rich.table import Table

    from dotori.analysis import analyzer_for
    from dotori.model.settings import Settings

    settings = Settings()
    if collection is not None:
        with dotori.open(collection, create=False) as opened:
            settings = opened.settings
    whole = " ".join(text)
    tokens = [
        {
            "position": word.position + token.position,
            "term": token.term,
            "kind": token.kind,
            "start": word.start + token.start,
            "end": word.start + token.end,
            "text": whole[word.start + token.start : word.start + token.end],
        }
        for word in analyzer_for(settings.language, settings.user_words).words(whole)
        for token in word.tokens
    ]
    if as_json:
        print_json({"tokens": tokens})
        return
    columns = ("position", "text", "term", "kind")
    table = Table(*columns, box=None)
    for shown in tokens:
        table.add_row(*(inert(str(shown[column])) for column in columns))
    out.print(table)
