"""dotori crawl"""

from collections import defaultdict
from typing import TYPE_CHECKING, Annotated

import typer

import dotori
from dotori.cli.options import AsJson, Folder, given
from dotori.cli.output import print_json, progress_bars, say, warn
from dotori.model.errors import InvalidRequest

if TYPE_CHECKING:
    from dotori.crawl import CrawlReport

SHOWN = 10


def command(
    folder: Folder,
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Where to start.")],
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Follow only such links, as in '/docs/*.html'."),
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Never follow such links.")
    ] = None,
    max_depth: Annotated[int | None, typer.Option(help="Links away from the start.")] = None,
    max_pages: Annotated[int | None, typer.Option(help="Pages to read. Default: 100,000.")] = None,
    max_page_bytes: Annotated[int | None, typer.Option(help="Default: 20 MB.")] = None,
    timeout: Annotated[float | None, typer.Option(help="Seconds a request. Default: 30.")] = None,
    concurrency: Annotated[
        int | None, typer.Option(help="Requests at a time to one site. Default: 4.")
    ] = None,
    delay: Annotated[float | None, typer.Option(help="Seconds between requests.")] = None,
    headers: Annotated[
        list[str] | None,
        typer.Option(
            "--headers",
            "--header",
            "-H",
            metavar="'NAME: VALUE'",
            help="Sent to the start URL's site only, and never stored.",
        ),
    ] = None,
    sitemaps: Annotated[bool, typer.Option(help="Also visit what sitemaps list.")] = True,
    resume: Annotated[bool, typer.Option(help="Continue an interrupted crawl.")] = True,
    as_json: AsJson = False,
) -> None:
    """Add a web site's pages, or bring them up to date."""
    from dotori.crawl import CrawlRequest, crawl

    options = given(
        urls=urls,
        include=include,
        exclude=exclude,
        max_depth=max_depth,
        max_pages=max_pages,
        max_page_bytes=max_page_bytes,
        timeout=timeout,
        concurrency=concurrency,
        delay=delay,
        headers=dict(map(_header, headers or [])),
        sitemaps=sitemaps,
        resume=resume,
    )
    request = CrawlRequest.of(options)
    try:
        with dotori.open(folder) as collection, progress_bars() as progress:
            report = crawl(collection, request, progress)
    except KeyboardInterrupt:
        warn("Stopped. Run the same command to resume.")
        raise typer.Exit(130) from None
    for warning in report.warnings:
        warn(warning)
    if as_json:
        print_json(report)
    else:
        _describe(report)


def _header(line: str) -> tuple[str, str]:
    name, colon, value = line.partition(":")
    if not colon:
        raise InvalidRequest("Write a header with its name, as in --header 'Cookie: session=...'.")
    return name.strip(), value.strip()


def _describe(report: "CrawlReport") -> None:
    say(
        f"{'Resumed and finished' if report.resumed else 'Crawled'} in {report.seconds:,.1f} s: "
        f"{report.added:,} added, {report.changed:,} changed, {report.unchanged:,} unchanged, "
        f"{report.removed:,} removed, {len(report.skipped):,} skipped."
    )
    by_reason = defaultdict(list)
    for skipped in report.skipped:
        by_reason[skipped.reason].append(skipped)
    if by_reason:
        say("\nSkipped:")
    for reason, group in sorted(by_reason.items(), key=lambda item: -len(item[1])):
        example = group[0].url + (f" ({group[0].detail})" if group[0].detail else "")
        say(f"{len(group):>7,}  {reason}: {example}{', ...' if len(group) > 1 else ''}")
    if report.broken:
        say(f"\nBroken links ({len(report.broken):,}):")
    for link in report.broken[:SHOWN]:
        say(f"  {link.url} ({link.reason}), linked from {link.source}")
    if len(report.broken) > SHOWN:
        say("  ... --json lists them all.")
