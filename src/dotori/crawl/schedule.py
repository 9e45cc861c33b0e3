"""Which address is asked for next: the nearest to the start, with a line for each site."""

from collections import Counter, defaultdict
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from dotori.crawl.urls import site_of


class Entry(NamedTuple):
    url: str
    depth: int
    redirects: int = 0
    """How many redirects and canonical URLs in a row led here."""


class Schedule:
    """`by_level` finishes each depth before the next, which makes depths exact at some cost."""

    def __init__(self, per_site: int, by_level: bool) -> None:
        self.taken: set[str] = set()
        self._per_site = per_site
        self._by_level = by_level
        self._waiting: dict[str, Entry] = {}
        self._lines: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        self._arrival = count()
        self._running: Counter[str] = Counter()
        self._level = 0

    def __len__(self) -> int:
        return len(self._waiting)

    def __contains__(self, url: str) -> bool:
        return url in self.taken or url in self._waiting

    def add(self, entry: Entry) -> None:
        earlier = self._waiting.get(entry.url)
        if entry.url not in self.taken and (earlier is None or entry.depth < earlier.depth):
            self._waiting[entry.url] = entry
            heappush(self._lines[site_of(entry.url)], (entry.depth, next(self._arrival), entry.url))

    def take(self) -> Entry | None:
        """The next address that may start now."""
        for line in self._lines.values():
            while line and line[0][2] in self.taken:
                heappop(line)
        heads = sorted((line[0], site) for site, line in self._lines.items() if line)
        if heads and not self._running.total():
            self._level = heads[0][0][0]
        for (depth, _, url), site in heads:
            if self._running[site] < self._per_site and (
                not self._by_level or depth <= self._level
            ):
                self._running[site] += 1
                self.taken.add(url)
                return self._waiting.pop(url)
        return None

    def finish(self, entry: Entry) -> None:
        self._running[site_of(entry.url)] -= 1
