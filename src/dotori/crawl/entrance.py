"""Make sure that a site is itself, and not an outage or a login, before believing what it says."""

import asyncio
from typing import NamedTuple

from dotori.crawl.fetching import MAX_REDIRECTS
from dotori.crawl.outcomes import LOGIN, Barred, Failed, Gone, Outcome, Read, Redirect
from dotori.crawl.request import CrawlRequest
from dotori.crawl.robots import Robots
from dotori.crawl.scope import Scope
from dotori.crawl.urls import normalized, origin_of, path_of, site_of
from dotori.crawl.visiting import Visitor
from dotori.model.errors import CrawlFailed
from dotori.store.frontier import Frontier, Page

SAMPLES = 5

Trail = dict[str, Outcome]
"""The addresses from a start URL to where its redirects end."""


class Opening(NamedTuple):
    starts: list[str]
    scope: Scope
    outcomes: dict[str, Outcome]
    warnings: list[str]


class Entrance:
    def __init__(
        self, request: CrawlRequest, visitor: Visitor, robots: Robots, frontier: Frontier
    ) -> None:
        self._robots = robots
        self._request = request
        self._visitor = visitor
        self._frontier = frontier
        self._scope = request.scope()
        self._working: dict[str, str] = {}
        """For each site, a start URL that gave a page."""

    async def open(self) -> Opening:
        """Visit the start URLs. A site is left alone unless one of its own works."""
        urls = self._request.urls
        trails = dict(zip(urls, await asyncio.gather(*map(self._follow, urls)), strict=True))
        faults = {url: await self._fault(trail) for url, trail in trails.items()}
        self._working = {site_of(url): url for url in urls if not faults[url]}
        warnings = [fault for fault in faults.values() if fault]
        if not self._working:
            raise CrawlFailed(f"{' '.join(warnings[:SAMPLES])} Nothing was changed.")

        starts = [url for url in urls if site_of(url) in self._working]
        folders = (_as_folder(url, trails[url]) for url in starts)
        scope = Scope(folders, self._request.include, self._request.exclude)
        scope.sites -= {site_of(url) for url in urls} - set(self._working)
        outcomes = {url: outcome for start in starts for url, outcome in trails[start].items()}
        scope.starts.update(outcomes)
        for url, outcome in outcomes.items():
            if isinstance(outcome, Barred):
                invited = (await self._robots.rules(url)).invited
                starts += filter(None, (normalized(origin_of(url) + path) for path in invited))
        return Opening(starts, scope, outcomes, warnings)

    async def confirm(self, site: str) -> None:
        """Stop the crawl if the site has gone down since it began."""
        if (start := self._working.get(site)) and (
            fault := await self._fault(await self._follow(start))
        ):
            raise CrawlFailed(
                f"The crawl stopped. {fault} No page was removed, and the next run will resume."
            )

    async def _follow(self, url: str) -> Trail:
        trail: Trail = {}
        folder = Scope([url])
        while url not in trail and len(trail) <= MAX_REDIRECTS:
            trail[url] = outcome = await self._visitor.visit(url, 0)
            if isinstance(outcome, Redirect) and (
                outcome.target in folder or outcome.target in self._scope
            ):
                url = outcome.target
        return trail

    async def _fault(self, trail: Trail) -> str | None:
        start = next(iter(trail))
        match end := _end(trail):
            case Read(page, change) if change != "unchanged" or end.unwanted:
                if await self._stands_in_for_site(page):
                    return (
                        f"{start} has replaced all of the site's pages, as in an outage. "
                        "Try again later or, if that is for good, crawl into a new collection."
                    )
            case Read() | Barred():
                pass  # Sitemaps and Allow lines may lead to other pages.
            case Redirect(target) if target in trail or len(trail) > MAX_REDIRECTS:
                return f"{start} redirects without end. If it needs a cookie, pass that in headers."
            case Redirect(target):
                return (
                    f"{start} redirects to {target.partition('?')[0]}, outside the crawl. "
                    "Start there or, if that is a login page, pass credentials in headers."
                )
            case Failed() if end == LOGIN:
                return f"{start} asks for a login. Pass a Cookie or Authorization in headers."
            case _:
                return f"{start} cannot be crawled: {end.reason}."
        return None

    async def _stands_in_for_site(self, start: Page) -> bool:
        """A maintenance page, or a web server's default one, answers 200 like any other."""
        others = [url for url in self._frontier.depths() if url != start.url and url in self._scope]
        samples = others[:: max(len(others) // SAMPLES, 1)][:SAMPLES]
        has_no_links = not any(target in self._scope for target, _ in start.links)
        replaced = False
        for url in samples:
            end, known = _end(await self._follow(url)), self._frontier.page(url)
            if isinstance(end, Read) and end.page.shape == start.shape:
                replaced |= bool(known and known.shape != start.shape)
            elif isinstance(end, Gone) and has_no_links and len(samples) == SAMPLES:
                replaced = True
            else:
                return False
        return replaced


def _end(trail: Trail) -> Outcome:
    return next(reversed(trail.values()))


def _as_folder(start: str, trail: Trail) -> str:
    """/docs names a folder, rather than a page of the top one, if it redirects into /docs/."""
    folder = f"{path_of(start)}/"
    return (
        origin_of(start) + folder
        if any(path_of(url).startswith(folder) for url in trail)
        else start
    )
