"""The one reader of logged searches. Keystrokes, bots and repeats stop here."""

import sys
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import median_low
from typing import Any, NamedTuple

import orjson

from dotori.analysis.normal import fold, normalize
from dotori.insights.keystrokes import without_keystrokes
from dotori.store.events import RequestLog, searches
from dotori.store.events.schema import LOTS
from dotori.store.events.searches import Period, Response, Row

BOT_SEARCHES = 300
BOT_FACTOR = 20
"""A bot searches more than BOT_SEARCHES times in a day, and this many times as much as is usual."""
KEYSTROKES_PER_SEARCH = 10
VISIT_SECONDS = 1_800
MOST_EVIDENCE = 300_000
"""Only the latest searches are kept for learning, which bounds its memory."""
MOST_EVIDENCE_REQUESTS = 1_000_000
"""They are sought among so many requests, of which some are keystrokes or repeats."""


class Impression(NamedTuple):
    """A page of results that a person asked for, and what they did with it."""

    id: str
    timestamp: float
    searcher: str | None
    """The user, else the visitor, else the user who clicked."""
    user: str | None
    query: str
    key: str
    strategy: str
    offset: int
    items: Sequence[str]
    clicks: tuple[int, ...]
    """The places in `items` that were clicked, put in a cart or bought."""
    purchases: tuple[int, ...]
    features: bytes | None
    details: Mapping[str, Any]
    simulated: bool

    def joined(self, repeat: "Impression") -> "Impression":
        """With the clicks of another showing of the same list."""
        return self._replace(
            clicks=tuple(sorted({*self.clicks, *repeat.clicks})),
            purchases=tuple(sorted({*self.purchases, *repeat.purchases})),
        )


@lru_cache(maxsize=10_000)
def query_key(query: str) -> str:
    """The same for queries that differ only in case, accents, width or spaces."""
    return " ".join(fold(normalize(query).text).split())


class Traffic:
    """People's searches in a period, from oldest to newest. Past `most` requests, some people's."""

    def __init__(self, log: RequestLog, period: Period, most: int | None = None) -> None:
        log.flush()
        self._log = log
        self._period = searches.thinned(log, period, most) if most and log.events.exists else period
        self.share = self._period.lots / LOTS
        self.from_bots = 0
        """How many requests have been passed over as theirs."""

    def impressions(self, with_features: bool = False) -> Iterator[Impression]:
        if not self._log.events.exists:
            return
        responses = searches.responses(self._log, self._period)
        rows = searches.rows(self._log, self._period, with_features)
        for row in without_keystrokes(self._of_people(rows), responses):
            yield _impression(row, responses.get(row.id, ()))

    def _of_people(self, rows: Iterable[Row]) -> Iterator[Row]:
        days = searches.daily_counts(self._log, self._period, 1 / KEYSTROKES_PER_SEARCH)
        usual = median_low(count for _, count in days) if days else 0
        bots = {who for who, count in days if count > max(BOT_SEARCHES, BOT_FACTOR * usual)}
        for row in rows:
            if (row.user or row.visitor) in bots:
                self.from_bots += 1
            elif query_key(row.query):
                yield row


def evidence(log: RequestLog, simulated: bool | None = None) -> list[Impression]:
    """Lists that were ranked by relevance, with one say for each person on each query and page.

    That say is their first search. To choose the clicked one would inflate click rates.
    """
    log.flush()
    if not log.events.exists:
        return []
    period = searches.latest(log, Period(simulated=simulated), MOST_EVIDENCE_REQUESTS)
    firsts = OrderedDict[object, Impression]()
    for shown in Traffic(log, period).impressions(with_features=True):
        if not shown.items or "sort" in shown.details or "passages" in shown.details:
            continue
        say = (shown.searcher, shown.key, shown.offset) if shown.searcher else shown.id
        first = firsts.setdefault(say, shown)
        # Going back to the results asks for them again.
        is_same_visit = shown.timestamp - first.timestamp < VISIT_SECONDS
        if first is not shown and is_same_visit and shown.items == first.items:
            firsts[say] = first.joined(shown)
        if len(firsts) > MOST_EVIDENCE:
            firsts.popitem(last=False)
    return list(firsts.values())


def _impression(row: Row, responses: Sequence[Response]) -> Impression:
    # The same ids are shown again and again, and a copy of each would be most of the memory.
    items = list(map(sys.intern, orjson.loads(row.items)))
    clicks: tuple[int, ...] = ()
    purchases: tuple[int, ...] = ()
    searcher = row.user or row.visitor
    if responses := [response for response in responses if response.item in items]:
        clicks = tuple(sorted({items.index(each.item) for each in responses}))
        purchases = tuple(sorted({items.index(e.item) for e in responses if e.is_purchase}))
        searcher = searcher or responses[0].user
    return Impression(
        id=row.id,
        timestamp=row.timestamp,
        searcher=searcher,
        user=row.user,
        query=row.query,
        key=query_key(row.query),
        strategy=row.strategy,
        offset=row.offset,
        items=items,
        clicks=clicks,
        purchases=purchases,
        features=row.features,
        details=orjson.loads(row.details),
        simulated=bool(row.simulated),
    )
