"""dotori embed"""

from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, given, listed
from dotori.cli.output import print_json, progress_bars, say

if TYPE_CHECKING:
    from dotori.indexing.embedding import EmbedReport


def command(
    folder: Folder,
    model: Annotated[
        str | None,
        typer.Option(help="A Hugging Face name or a folder. Unset, it suits the language."),
    ] = None,
    fields: Annotated[
        list[str] | None, typer.Option(help="Embed only these, with commas between.")
    ] = None,
    pooling: Annotated[str | None, typer.Option(help="mean, cls, max or last.")] = None,
    query_prefix: Annotated[str | None, typer.Option(help="Put before each query.")] = None,
    passage_prefix: Annotated[str | None, typer.Option(help="Put before each passage.")] = None,
    passage_tokens: Annotated[int | None, typer.Option(help="The length of a passage.")] = None,
    vector_field: Annotated[
        str | None, typer.Option(help="Where documents bring their own vectors.")
    ] = None,
    image_vector_field: Annotated[
        str | None, typer.Option(help="Where documents bring vectors of their pictures.")
    ] = None,
    reranker: Annotated[
        str | None, typer.Option(help="A cross-encoder that reorders the top hits.")
    ] = None,
    off: Annotated[
        bool, typer.Option("--off", help="Turn it off, and delete the vectors.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Turn on search by meaning. If it is interrupted, run it again to resume."""
    options = given(
        model=model,
        fields=listed(fields),
        pooling=pooling,
        query_prefix=query_prefix,
        passage_prefix=passage_prefix,
        passage_tokens=passage_tokens,
        vector_field=vector_field,
        image_vector_field=image_vector_field,
        reranker=reranker,
    )
    with progress_bars() as bars, dotori.open(folder, create=False, progress=bars) as collection:
        report = collection.embed(off=off, **options)
    if as_json:
        print_json(report)
    elif off:
        say("Search by meaning is off.")
    else:
        _describe(report)


def _describe(report: "EmbedReport") -> None:
    say(
        f"{report.documents:,} documents have vectors, from {report.model or 'their own field'}. "
        f"Of {report.passages:,} passages, {report.embedded:,} were new ({report.seconds:.1f} s)."
    )
    if report.rejected:
        say(f"Supplied vectors left out: {report.rejected:,}.")
    if report.model:
        say(f"Meaning has {report.weight:.0%} of the weight in a search, and keywords the rest.")
