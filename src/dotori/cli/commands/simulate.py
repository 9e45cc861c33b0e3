"""dotori simulate"""

from pathlib import Path
from typing import Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, given, option
from dotori.cli.output import print_json, progress_bars, say
from dotori.model.errors import InvalidRequest


def command(
    folder: Folder,
    queries: Annotated[Path | None, option("BEIR's queries, or TREC topics.", "FILE")] = None,
    qrels: Annotated[Path | None, option("Their judgments.", "FILE")] = None,
    judgments: Annotated[str | None, option("A stored set, in their place.", "NAME")] = None,
    searches: Annotated[int | None, option("1,000 if unset.", "N")] = None,
    users: Annotated[int | None, option("One for five searches if unset.", "N")] = None,
    seed: Annotated[int | None, option("Another seed brings other users.", "N")] = None,
    limit: Annotated[int | None, option("Hits on a page; 10 if unset.", "N")] = None,
    strategy: Annotated[str | None, option("What they search with.", "NAME")] = None,
    clicks: Annotated[str | None, option("What clicks depend on.", "relevance|position")] = None,
    position_bias: Annotated[float | None, option("Position r is seen 1 in r^X.", "X")] = None,
    noise: Annotated[float | None, option("Of a click on an irrelevant hit.", "CHANCE")] = None,
    conversion: Annotated[float | None, option("Of buying a relevant hit.", "CHANCE")] = None,
    skew: Annotated[float | None, option("Zipf's exponent for queries' demand.", "X")] = None,
    days: Annotated[float | None, option("Spread them over past days.", "N")] = None,
    erase: Annotated[bool, typer.Option("--erase", help="Remove all simulated traffic.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play position-biased, noisy searchers against a collection, from judgments."""
    options = given(queries=queries, qrels=qrels, judgments=judgments, searches=searches)
    options |= given(users=users, seed=seed, limit=limit, strategy=strategy, clicks=clicks)
    options |= given(position_bias=position_bias, noise=noise, conversion=conversion)
    options |= given(skew=skew, days=days)
    if erase and options:
        raise InvalidRequest("--erase takes no other options. Erase first, and then simulate.")
    reply: object
    with progress_bars() as progress, dotori.open(folder, create=False, progress=progress) as shop:
        if erase:
            reply = erased = shop.erase_simulated()
            line = "Erased {requests:,} simulated searches and {events:,} events.".format(**erased)
        else:
            reply = played = shop.simulate(**options)
            line = (
                f"{played.users:,} simulated users made {played.searches:,} searches, "
                f"{played.clicks:,} clicks and {played.purchases:,} purchases."
            )
    if as_json:
        print_json(reply)
    else:
        say(line)
