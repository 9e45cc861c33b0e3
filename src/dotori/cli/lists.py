"""What the commands that print recommendations share."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from dotori.cli.output import inert, out, print_json, say, warn

if TYPE_CHECKING:
    from dotori.results import Results

Limit = Annotated[int | None, typer.Option(help="How many items to show (10).", metavar="N")]
Offset = Annotated[int | None, typer.Option(help="How many items to skip.", metavar="N")]
Filter = Annotated[str | None, typer.Option(help="Such as: price < 1000", metavar="TEXT")]
User = Annotated[str | None, typer.Option(help="Whom it is for.", metavar="ID")]


def warn_if_partial(results: "Results") -> None:
    from dotori.results import PARTIAL

    if results.partial:
        warn(PARTIAL)


def print_list(results: "Results", offset: int | None, as_json: bool) -> None:
    if as_json:
        print_json(results.to_dict())
        return
    warn_if_partial(results)
    if not results.hits:
        say("No items.")
    for rank, hit in enumerate(results.hits, (offset or 0) + 1):
        title, facts = inert(hit.title or hit.id), inert(f"  [{hit.id}] {hit.score:.3f}")
        out.print(Text.assemble(f"{rank:>2}. ", (title, "bold"), (facts, "dim")), soft_wrap=True)
        say(f"    {hit.reason}")
