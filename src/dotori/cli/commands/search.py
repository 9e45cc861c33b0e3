"""dotori search: search a collection, and print the hits."""

import html
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

import dotori
from dotori.cli.lists import warn_if_partial
from dotori.cli.options import AsJson, Folder, given, option
from dotori.cli.output import inert, out, print_json, say, warn
from dotori.model.errors import InvalidRequest, did_you_mean

if TYPE_CHECKING:
    from dotori.results import Hit, Results

# A query may start with a minus, as in: dotori search shop "-used laptop"
CONTEXT_SETTINGS = {"ignore_unknown_options": True}

FACET_VALUES_SHOWN = 10


def command(
    folder: Folder,
    query: Annotated[
        list[str] | None, typer.Argument(metavar="QUERY", help="Leave it out to browse.")
    ] = None,
    limit: Annotated[int | None, option("How many hits to show (10).", "N")] = None,
    offset: Annotated[int | None, option("How many hits to skip.", "N")] = None,
    filter: Annotated[str | None, option("Such as: price < 1000 AND new = true", "TEXT")] = None,
    sort: Annotated[list[str] | None, option("Such as: price:asc", "FIELD:ORDER")] = None,
    facets: Annotated[
        list[str] | None, option("Count a field's values.", "FIELD", "--facets", "--facet")
    ] = None,
    facet_limit: Annotated[int | None, option("Values for each facet (1,000).", "N")] = None,
    ranges: Annotated[list[str] | None, option("Such as: price=100,500", "FIELD=EDGES")] = None,
    group_by: Annotated[str | None, option("Show one hit for each value.", "FIELD")] = None,
    match: Annotated[str | None, option("any or all of the words.", "MODE")] = None,
    syntax: Annotated[str | None, option("plain turns operators off.", "MODE")] = None,
    strategy: Annotated[
        str | None, option("default, keyword, hybrid, semantic, rrf, bm25 or tfidf.", "NAME")
    ] = None,
    semantic_weight: Annotated[float | None, option("Meaning's share, from 0 to 1.", "W")] = None,
    passages: Annotated[bool, typer.Option("--passages", help="Show the best passages.")] = False,
    user: Annotated[str | None, option("Who is searching.", "ID")] = None,
    typos: Annotated[bool, typer.Option(help="Respell words that no document holds.")] = True,
    prefix: Annotated[bool, typer.Option("--prefix", help="Complete the last word.")] = False,
    relax: Annotated[bool, typer.Option("--relax", help="Drop words to find something.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show each score's parts.")] = False,
    as_json: AsJson = False,
) -> None:
    """Search a collection."""
    for word in query or []:
        if re.fullmatch(r"--[a-z][\w=-]*", word):
            raise InvalidRequest(f"There is no option {word}. See: dotori search --help")
    options = given(
        limit=limit,
        offset=offset,
        filter=filter,
        sort=sort and ",".join(sort),
        facets=facets and ",".join(facets),
        facet_limit=facet_limit,
        ranges=ranges and {f: e.split(",") for f, _, e in (r.partition("=") for r in ranges)},
        group_by=group_by,
        match=match,
        syntax=syntax,
        strategy=strategy,
        semantic_weight=semantic_weight,
        passages=passages,
        user=user,
        typos=typos,
        prefix=prefix,
        relax=relax,
        # The owner's own tries would count in analytics, each with a cold start as its latency.
        log=user is not None,
    )
    with dotori.open(folder, create=False) as collection:
        results = collection.search(" ".join(query or []), explain=explain, **options)
        _warn_of_unknown_fields(options, collection.fields, folder)
        if as_json:
            print_json(results.to_dict())
        else:
            _print_results(results, offset or 0, collection.settings.title)


def _warn_of_unknown_fields(options: dict[str, Any], known: list[str], folder: Path) -> None:
    from dotori.model.conditions import fields_in
    from dotori.model.requests import SearchRequest
    from dotori.query.scoping import scope_of

    request = SearchRequest.of(options)
    condition = scope_of(request.filter, None).filter
    for field in sorted(request.fields_read.union(fields_in(condition) if condition else ())):
        if field not in known:
            warn(f'No document of {folder} has the field "{field}".{did_you_mean(field, known)}')


def _print_results(results: "Results", offset: int, title_field: str) -> None:
    warn_if_partial(results)
    if results.corrected:
        say(f"Showing results for: {results.corrected}")
    if results.dropped:
        say(f"Nothing has every word. Left out: {' '.join(results.dropped)}")
    say(f"{results.total:,} {'result' if results.total == 1 else 'results'}")
    for rank, hit in enumerate(results.hits, offset + 1):
        _print_hit(rank, hit, title_field)
    for field, counts in results.facets.items():
        shown = [f"{value} ({count:,})" for value, count in counts.items()][:FACET_VALUES_SHOWN]
        say(f"\n{field}: {', '.join(shown)}{', ...' if len(counts) > len(shown) else ''}")


def _print_hit(rank: int, hit: "Hit", title_field: str) -> None:
    highlights = dict(hit.highlights)
    title = _styled(highlights.pop(title_field, "") or html.escape(hit.title or hit.id))
    title.stylize("bold")
    facts = inert(f"  [{hit.id}] {hit.score:.3f}" if hit.title else f"  {hit.score:.3f}")
    out.print(Text.assemble(f"\n{rank:>2}. ", title, (facts, "dim")), soft_wrap=True)
    if hit.url and hit.url != hit.id:
        say(f"    {hit.url}")
    if hit.lines:
        say(f"    lines {', '.join(map(str, hit.lines))}")
    if found := hit.passage:
        place = f"{found.section or found.field} [{found.start:,}:{found.end:,}]"
        say(f"    {place}: {' '.join(found.text.split())}")
    for field, passage in () if hit.passage else highlights.items():
        out.print(Text.assemble((inert(f"    {field}: "), "dim"), _styled(passage)), soft_wrap=True)
    for line in str(hit.explanation or "").splitlines():
        say(f"    {line}")


def _styled(highlight: str) -> Text:
    pieces = re.split("</?mark>", " ".join(highlight.split()))
    styles = ("", "bold yellow")
    return Text.assemble(*((inert(html.unescape(p)), styles[i % 2]) for i, p in enumerate(pieces)))
