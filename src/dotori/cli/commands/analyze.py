"""dotori analyze: show the tokens of a text."""

from pathlib import Path
from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson
from dotori.cli.output import print_json, print_rows


def command(
    text: Annotated[list[str], typer.Argument(metavar="TEXT")],
    collection: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use this collection's settings.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the tokens that a text is indexed and searched by."""
    from dotori.analysis import analyzer_for
    from dotori.model.settings import Settings

    whole = " ".join(text).encode(errors="replace").decode()
    if collection is None:
        words = analyzer_for(Settings().language, ()).words(whole)
    else:
        with dotori.open(collection, create=False) as opened:
            words = opened.analyze(whole)
    if as_json:
        print_json({"words": words})
        return
    rows = [["position", "text", "term", "kind"]]
    for word in words:
        for token in word.tokens:
            written = whole[word.start + token.start : word.start + token.end]
            rows.append([str(word.position + token.position), written, token.term, token.kind])
    print_rows(rows)
