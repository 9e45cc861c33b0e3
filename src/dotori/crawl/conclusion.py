"""The end of a crawl: settle ids, remove what is gone, and report.

Each step may be repeated, so a crawl that is killed here resumes like any other.
"""

from collections import Counter
from collections.abc import Set
from itertools import islice

from dotori.crawl.batches import store
from dotori.crawl.findings import Findings
from dotori.crawl.identity import choose_aliases, end_of
from dotori.crawl.outcomes import Barred, Failed, Gone, Read, Unusable
from dotori.crawl.report import BrokenLink, Skipped
from dotori.model.protocols import Destination
from dotori.store.frontier import Frontier

PAGES_PER_WRITE = 1_000


class Conclusion:
    def __init__(self, findings: Findings, frontier: Frontier) -> None:
        self._findings = findings
        self._frontier = frontier
        self._done = frontier.done()
        stored = frontier.fingerprints()
        self._stored = stored.keys()
        self._established = {url for url in stored if self._done.get(url) != "added"}
        self._dead = {
            url for url, refusal in findings.refusals.items() if isinstance(refusal, Gone | Barred)
        }
        settled = {*findings.fingerprints, *findings.redirects, *self._dead}
        unread = {url: stored[url] for url in self._stored - settled if url in findings.scope}
        self._aliases = choose_aliases(findings, unread, self._established)
        self._removed = self._removals(settled, findings.fingerprints.keys() | unread)
        self._settled = settled

    def apply(self, destination: Destination) -> None:
        pages = self._findings.fingerprints.keys()
        held = iter(sorted(pages - self._aliases.keys() - self._done.keys()))
        while batch := [Read(*self._frontier.held(url)) for url in islice(held, PAGES_PER_WRITE)]:
            store(destination, self._frontier, batch)
        # A killed run may have stored a copy that it did not live to record.
        copies = pages & self._aliases.keys()
        if ids := [id for id in sorted(self._removed | copies) if destination.get(id)]:
            destination.delete(ids)
        self._frontier.settle(self._removed, {url: self._aliases.get(url) for url in self._settled})

    @property
    def removed(self) -> int:
        """A copy that this crawl both stored and removed does not count."""
        return len(self._removed & self._established)

    def skipped(self) -> list[Skipped]:
        findings = self._findings
        endless = (url for url in findings.unfollowed if url not in findings.schedule)
        reasons = dict.fromkeys(endless, "part of an endless series") | findings.passed_over
        skipped = [Skipped(url, reason) for url, reason in reasons.items()]
        for url, refusal in findings.refusals.items():
            if not isinstance(refusal, Gone):
                skipped.append(Skipped(url, *refusal))
        for url in findings.fingerprints.keys() & self._aliases.keys():
            skipped.append(Skipped(url, "a duplicate", end_of(url, self._aliases)))
        return sorted(skipped, key=lambda item: item.url)

    def broken(self) -> list[BrokenLink]:
        broken = []
        for url, source in sorted(self._findings.sources.items()):
            source = end_of(source, self._aliases) or source
            if (end := end_of(url, self._findings.redirects)) is None:
                broken.append(BrokenLink(url, "a redirect loop", source))
            elif isinstance(refusal := self._findings.refusals.get(end), Gone):
                reason = refusal.reason if end == url else f"{refusal.reason} at {end}"
                broken.append(BrokenLink(url, reason, source))
        return broken

    def warnings(self) -> list[str]:
        """Say which documents may be stale, as nothing else in the report would show it."""
        kept: Counter[str] = Counter()
        for url in self._stored - self._removed:
            end = end_of(url, self._findings.redirects)
            if end is None:
                kept["a redirect loop"] += 1
            elif isinstance(refusal := self._findings.refusals.get(end), Failed | Unusable):
                kept[refusal.reason] += 1
        return [
            f"{count:,} stored {'page was' if count == 1 else 'pages were'} left unchanged: {why}."
            for why, count in kept.most_common()
        ]

    def _removals(self, settled: Set[str], live: Set[str]) -> set[str]:
        """A page that redirects to a login, an error or a loop is hidden rather than moved."""
        return {
            url
            for url in self._stored & settled
            if (end := end_of(url, self._aliases)) in self._dead or (end != url and end in live)
        }
