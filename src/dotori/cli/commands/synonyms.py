"""dotori synonyms: review the synonyms that the request log suggests."""

from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, Traffic, given
from dotori.cli.output import print_json, say

if TYPE_CHECKING:
    from dotori.insights.report import Proposal

command = typer.Typer(no_args_is_help=True, help="Review the synonyms that searches suggest.")

Words = Annotated[tuple[str, str], typer.Argument(metavar="WORD WORD", help="The two wordings.")]


@command.command("list")
def list_proposals(
    folder: Folder,
    limit: Annotated[int | None, typer.Option(help="20 if unset.")] = None,
    traffic: Traffic = None,
    as_json: AsJson = False,
) -> None:
    """Show the open proposals, with their evidence."""
    with dotori.open(folder, create=False) as collection:
        proposals = collection.synonyms.proposals(**given(limit=limit, traffic=traffic))
    if as_json:
        print_json({"proposals": proposals})
    else:
        say("\n".join(map(_described, proposals)) or "The log suggests no synonyms.")


@command.command()
def accept(folder: Folder, words: Words, as_json: AsJson = False) -> None:
    """Make two wordings synonyms."""
    with dotori.open(folder, create=False) as collection:
        collection.synonyms.accept(*words)
    _confirm("accepted", words, as_json)


@command.command()
def reject(folder: Folder, words: Words, as_json: AsJson = False) -> None:
    """Never propose two wordings again."""
    with dotori.open(folder, create=False) as collection:
        collection.synonyms.reject(*words)
    _confirm("rejected", words, as_json)


def _confirm(decision: str, words: tuple[str, str], as_json: bool) -> None:
    if as_json:
        print_json({decision: words})
    else:
        say(f"{decision.title()} {' = '.join(words)}.")


def _described(proposal: "Proposal") -> str:
    lines = [" = ".join(proposal.words) + " (simulated)" * proposal.simulated]
    if proposal.rewrites:
        lines.append(
            f"{proposal.rewrites:,} of the {proposal.failures:,} people who failed with the first "
            "tried the second, and clicked."
        )
    if proposal.shared_clicks:
        lines.append(f"They share {proposal.shared_clicks:.0%} of their clicks.")
    lines.append("Queries: " + "; ".join(" → ".join(pair) for pair in proposal.examples))
    lines.append("Clicked: " + ", ".join(proposal.documents))
    return "\n  ".join(lines)
