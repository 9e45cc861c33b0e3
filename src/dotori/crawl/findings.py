"""What a crawl has learned so far, and the addresses that this leads to."""

import re

from dotori.crawl.fetching import MAX_REDIRECTS
from dotori.crawl.outcomes import Barred, Failed, Gone, Outcome, Read, Redirect, Unusable
from dotori.crawl.request import CrawlRequest
from dotori.crawl.schedule import Entry, Schedule
from dotori.crawl.scope import Scope
from dotori.crawl.traps import Lookalikes, is_overgrown
from dotori.crawl.urls import path_of, site_of
from dotori.store.frontier import Page

_NEVER_A_PAGE = re.compile(
    r"[^?]*\.(avif|bmp|gif|ico|jpe?g|png|svg|tiff?|webp|avi|flac|m4a|mkv|mov|mp[34]|ogg|wav|webm"
    r"|7z|bz2|gz|rar|tar|tgz|xz|zip|apk|deb|dmg|exe|iso|jar|msi|rpm|whl|css|[ot]tf|woff2?)",
    re.IGNORECASE,
)


class Findings:
    def __init__(self, request: CrawlRequest, scope: Scope) -> None:
        self.scope = scope
        # Twice the concurrency, so that requests go on while other answers are parsed.
        self.schedule = Schedule(2 * request.concurrency, by_level=request.max_depth is not None)
        self.fingerprints: dict[str, str] = {}
        """The pages that may be indexed."""
        self.canonicals: dict[str, str] = {}
        self.redirects: dict[str, str] = {}
        self.refusals: dict[str, Gone | Barred | Unusable | Failed] = {}
        self.passed_over: dict[str, str] = {}
        """Why each address was not asked for."""
        self.unfollowed: set[str] = set()
        """Links from pages that look endless. Another page may yet lead to them."""
        self.sources: dict[str, str] = {}
        """The first page or sitemap to link to each address."""
        self.contents: set[str] = set()
        """The fingerprint of every page that was read."""
        self._too_deep: set[str] = set()
        self._max_depth = request.max_depth
        self._lookalikes = Lookalikes()

    @property
    def cut_by_depth(self) -> bool:
        return any(url not in self.schedule for url in self._too_deep)

    def discover(self, entry: Entry, source: str | None = None) -> None:
        url = entry.url
        is_new = url not in self.schedule
        if is_new and (url in self.passed_over or site_of(url) not in self.scope.sites):
            return
        if source:
            self.sources.setdefault(url, source)
        if is_new and (reason := self._reason_to_pass(url)):
            self.passed_over[url] = reason
        elif self._max_depth is not None and entry.depth > self._max_depth:
            self._too_deep.add(url)
        else:
            self.schedule.add(entry)

    def note(self, entry: Entry, outcome: Outcome) -> bool:
        """Take in an outcome, and tell whether it is a page that another may stand for."""
        match outcome:
            case Read(page, unwanted=unwanted):
                is_copy = page.fingerprint in self.contents
                self.contents.add(page.fingerprint)
                self._follow_links(page, is_copy)
                if unwanted:
                    self.refusals[page.url] = unwanted
                    return False
                self.fingerprints[page.url] = page.fingerprint
                return self._follow_canonical(entry, page) or is_copy
            case Redirect(target, permanent) if target not in self.scope:
                kind = Barred if permanent else Unusable
                # The query is left out, as sign-on services put tokens there.
                self.refusals[entry.url] = kind("redirects out of scope", target.split("?")[0])
            case Redirect() if entry.redirects >= MAX_REDIRECTS:
                self.refusals[entry.url] = Unusable("too many redirects")
            case Redirect(target):
                self.redirects[entry.url] = target
                self.discover(Entry(target, entry.depth, entry.redirects + 1))
            case _:
                self.refusals[entry.url] = outcome
        return False

    def _reason_to_pass(self, url: str) -> str | None:
        if url not in self.scope:
            return "out of scope"
        if url in self.scope.starts:
            return None
        if _NEVER_A_PAGE.fullmatch(path_of(url)):
            return "not HTML or PDF"
        return "its path grows without end" if is_overgrown(url) else None

    def _follow_links(self, page: Page, is_copy: bool) -> None:
        targets = dict.fromkeys(target for target, _ in page.links)
        if self._lookalikes.is_endless(page, is_copy):
            for target in targets:
                if target not in self.schedule and target in self.scope:
                    self.unfollowed.add(target)
            return
        for target in targets:
            self.discover(Entry(target, page.depth + 1), page.url)

    def _follow_canonical(self, entry: Entry, page: Page) -> bool:
        canonical = page.canonical
        if not canonical or canonical not in self.scope:
            return False
        # A broken template names the home page on every page. True copies are merged anyway.
        if self.scope.is_home(canonical) and path_of(canonical) != path_of(page.url).split("?")[0]:
            return False
        self.canonicals[page.url] = canonical
        if entry.redirects < MAX_REDIRECTS:
            self.discover(Entry(canonical, page.depth, entry.redirects + 1))
        return canonical != page.url
