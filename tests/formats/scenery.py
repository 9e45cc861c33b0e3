"""What stored collections were made from. Their tests build it again, so only add to it."""

import os
import socket
import sqlite3
import zlib
from contextlib import closing, contextmanager
from unittest.mock import patch

from tests.servers import static_site

SITE = "http://manual.example/"
NOTES_URL = "https://notes.example/"
DATABASE_URL = "sqlite:///file:stock.db?uri=true"
"""In this form a path stays relative, so the collection remembers no folder."""
SYNC = {"table": "stock", "cursor": "version", "id_prefix": "stock-"}
MODEL = "hashed-words"
SAVED_AT = 1_700_000_000
# It names an hour, which would otherwise be the clock's.
PREVIEW = {"context": {"region": 1, "hour": "none"}, "limit": 2, "log": False}

PAGES = {
    "index.html": '<title>Manual</title><p>See <a href="care.html">polishing</a> and '
    '<a href="returns.html">refunds</a>.',
    "care.html": "<title>Care</title><p>Rub the wood with beeswax.",
    "returns.html": "<title>Returns</title><p>Send it back within a month.",
}
NOTES = {
    "plan.md": "# Plan\n\nPlant saplings, as [agreed](minutes.md).\n",
    "minutes.md": "# Minutes\n\nEveryone came.\n",
    "draft.md": "# Draft\n\nNothing yet.\n",
    "shop.log": "2023-11-14T10:00:00Z INFO opened\n2023-11-14T18:00:00Z INFO closed\n",
}


def hashed_words(texts):
    vectors = [[0.01] * 32 for _ in texts]
    for vector, text in zip(vectors, texts, strict=True):
        for word in text.lower().split():
            vector[zlib.crc32(word.encode()) % 32] += 1
    return vectors


def write_files(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
        os.utime(folder / name, (SAVED_AT, SAVED_AT))
    return folder


def write_database(*later_statements):
    with closing(sqlite3.connect("stock.db")) as database, database:
        database.execute("CREATE TABLE stock (id INTEGER PRIMARY KEY, title TEXT, version INTEGER)")
        rows = [(1, "mallet", 1), (2, "chisel", 2), (3, "rasp", 3)]
        database.executemany("INSERT INTO stock VALUES (?, ?, ?)", rows)
        for statement in later_statements:
            database.execute(statement)


@contextmanager
def manual(folder):
    """Serve `SITE`. Every name leads to its free port, so the pages' ids hold no port."""
    resolve = socket.getaddrinfo
    with static_site(write_files(folder, PAGES)) as site:

        def to_the_site(host, port, *rest, **named):
            return resolve("127.0.0.1", site.server_port, *rest, **named)

        with patch("socket.getaddrinfo", to_the_site):
            yield folder
