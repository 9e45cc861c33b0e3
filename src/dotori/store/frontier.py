"""What crawls know of each address, and how far an unfinished crawl has come.

The queue itself is not written. It is the links of the pages that are done, less those pages,
so one transaction records a page and moves the frontier, and the two cannot disagree.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import orjson

from dotori.model.documents import Document
from dotori.store.database import Database
from dotori.store.sql import upsert

FRONTIER_FILE = "crawl.sqlite"

MIGRATIONS = [
    [
        # A page has a row here for as long as it is a document of the collection.
        """CREATE TABLE pages (
            url TEXT PRIMARY KEY, depth INTEGER NOT NULL, etag TEXT, last_modified TEXT,
            digest TEXT NOT NULL, fingerprint TEXT NOT NULL, shape TEXT NOT NULL, canonical TEXT,
            links BLOB NOT NULL
        )""",
        "CREATE TABLE aliases (url TEXT PRIMARY KEY, target TEXT NOT NULL)",
        """CREATE TABLE done (
            crawl TEXT, url TEXT, change TEXT NOT NULL, PRIMARY KEY (crawl, url)
        )""",
        "CREATE TABLE held (url TEXT PRIMARY KEY, body BLOB NOT NULL)",
    ]
]

Change = Literal["added", "changed", "unchanged"]


class Page(NamedTuple):
    url: str
    depth: int
    etag: str | None
    last_modified: str | None
    digest: str
    """Of everything that was read from the page. It tells whether the page changed."""
    fingerprint: str
    """Of the title and text. It tells whether the page is a copy."""
    shape: str
    """Of the words alone. It tells whether the page is one of an endless series."""
    canonical: str | None
    links: Sequence[Sequence[str]]
    """The address and text of each link that may be followed."""


class Frontier:
    """`crawl` names one crawl, so that others may run between its interruption and its end."""

    def __init__(self, folder: Path, crawl: str) -> None:
        self._database = Database(folder / FRONTIER_FILE, MIGRATIONS)
        self._crawl = crawl

    def page(self, url: str) -> Page | None:
        rows = self._rows("SELECT * FROM pages WHERE url = ?", url)
        return _page(rows[0]) if rows else None

    def pages(self) -> Iterator[Page]:
        with self._database.reading() as connection:
            yield from map(_page, connection.stream("SELECT * FROM pages ORDER BY url"))

    def depths(self) -> dict[str, int]:
        """Each stored page, with how far it was from the start when it was last read."""
        return dict(self._rows("SELECT url, depth FROM pages ORDER BY url"))

    def fingerprints(self) -> dict[str, str]:
        return dict(self._rows("SELECT url, fingerprint FROM pages"))

    def aliases(self) -> dict[str, str]:
        """The addresses that redirect to another, or show the same page."""
        return dict(self._rows("SELECT url, target FROM aliases"))

    def done(self) -> dict[str, Change]:
        """The pages that this crawl has stored, or found unchanged."""
        query = "SELECT url, change FROM done JOIN pages USING (url) WHERE crawl = ?"
        return dict(self._rows(query, self._crawl))

    def record(self, pages: Sequence[tuple[Page, Change]]) -> None:
        """Mark pages as done. Their documents must be in the collection by now."""
        with self._database.writing() as connection:
            connection.executemany(
                upsert("pages", *Page._fields),
                [(*page[:-1], orjson.dumps(page.links)) for page, _ in pages],
            )
            connection.executemany(
                upsert("done", "crawl, url", "change"),
                [(self._crawl, page.url, change) for page, change in pages],
            )

    def hold(self, pages: Sequence[tuple[Page, Change, Document | None]]) -> None:
        """Put aside pages that may prove to be copies, until the crawl ends."""
        rows = [(page.url, orjson.dumps([tuple(page), *rest])) for page, *rest in pages]
        with self._database.writing() as connection:
            connection.executemany(upsert("held", "url", "body"), rows)

    def held(self, url: str) -> tuple[Page, Change, Document | None]:
        [(body,)] = self._rows("SELECT body FROM held WHERE url = ?", url)
        page, change, document = orjson.loads(body)
        return Page(*page), change, document

    def settle(self, removed: Iterable[str], aliases: Mapping[str, str | None]) -> None:
        """Forget the pages that left the collection, and set or clear aliases."""
        with self._database.writing() as connection:
            for url in removed:
                connection.execute("DELETE FROM pages WHERE url = ?", [url])
            for url, target in aliases.items():
                if target:
                    connection.execute(upsert("aliases", "url", "target"), [url, target])
                else:
                    connection.execute("DELETE FROM aliases WHERE url = ?", [url])

    def end(self) -> None:
        """Let the next run of this crawl start from the beginning."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM done WHERE crawl = ?", [self._crawl])
            connection.execute("DELETE FROM held")

    def close(self) -> None:
        self._database.close()

    def _rows(self, query: str, *parameters: str) -> list[Any]:
        with self._database.reading() as connection:
            return connection.execute(query, parameters).fetchall()


def _page(row: Sequence[Any]) -> Page:
    return Page._make([*row[:-1], orjson.loads(row[-1])])
