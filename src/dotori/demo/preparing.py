"""Fill and publish the demo's collection. What can wait becomes a task for the server."""

import logging
import re
import time
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path
from xxhash import xxh3_64_hexdigest

from dotori.collection import Collection
from dotori.demo.searchers import HISTORY, store_judgments
from dotori.demo.shop import stock
from dotori.demo.shoppers import simulated_events
from dotori.model.errors import InvalidRequest, NotFound
from dotori.server.access.owner import publish
from dotori.store.database import exists
from dotori.store.documents import STORE_FILE
from dotori.tasks import TaskListRequest, TaskQueue, TaskRequest

FIRST_PAGES = 100
"""Of a site, read before the page opens."""
MAX_PAGES = 2_000
NOTES_SHOWN = 5
STALE_DAYS = 14
"""After so long, the shop's simulated history is sliding off the charts, and is played anew."""

log = logging.getLogger(__name__)


def folder_for(source: str | None) -> Path:
    """Each source has its own folder, which a later run finds again."""
    demos = user_data_path("dotori") / "demo"
    if source is None:
        return demos / "shop"
    if _is_site(source):
        identity, name = source, source.split("/")[2].rpartition("@")[2]
    else:
        path = _existing(source)
        identity, name = str(path), path.stem if path.is_file() else path.name
    digest = xxh3_64_hexdigest(identity.encode(errors="replace"))
    return demos / digest / ("-".join(re.findall(r"\w+", name))[:60] or "files")


def prepare(collection: Collection, source: str | None) -> None:
    if source is None:
        _open_shop(collection)
    elif _is_site(source):
        _crawl(collection, source)
    else:
        _load(collection, _existing(source))
    if not len(collection):
        raise InvalidRequest(f"{source} has nothing to search. Try another site, folder or file.")
    publish(collection)


def _open_shop(collection: Collection) -> None:
    collection.track(simulated_events(stock(collection), time.time()))
    store_judgments(collection)
    if not collection.analytics(days=STALE_DAYS, traffic="simulated", limit=0).simulated:
        _later(collection, "simulate", **HISTORY)
    _later(collection, "train")
    # With no network this task fails, and keyword search serves until a later run.
    _later(collection, "embed")


def _crawl(collection: Collection, url: str) -> None:
    if not len(collection):
        report = collection.crawl(url, max_pages=FIRST_PAGES)
        collection.configure({"page": {"title": urlsplit(url).hostname}})
        if not report.truncated:
            _mention(report.warnings)
            return
    log.warning(f"The crawl goes on in the background, for up to {MAX_PAGES:,} pages.")
    _later(collection, "crawl", urls=[url], max_pages=MAX_PAGES)


def _load(collection: Collection, path: Path) -> None:
    report = collection.load(path)
    # The load has told of the first problem itself.
    _mention([*map(str, report.problems[1:]), *(note for s in report.sources for note in s.notes)])


def _mention(notes: list[str]) -> None:
    for note in notes[:NOTES_SHOWN]:
        log.warning(note)
    if len(notes) > NOTES_SHOWN:
        log.warning(f"... and {len(notes) - NOTES_SHOWN:,} more.")


def _later(collection: Collection, kind: str, **options: Any) -> None:
    """Queue a task, unless the last run left one unfinished. That one resumes by itself."""
    with closing(TaskQueue(collection.folder, local=True)) as queue:
        if all(task.finished_at for task in queue.latest(TaskListRequest(kind=kind))):
            queue.submit(TaskRequest(kind=kind, options=options))


def _is_site(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _existing(source: str) -> Path:
    path = Path(source).expanduser().resolve()
    if not (source and path.exists()):
        raise NotFound(f'There is no file or folder "{source}". A site starts with https://.')
    if exists(path / STORE_FILE):
        raise InvalidRequest(
            f"{source} is a collection already. Run: dotori publish {source}; dotori serve {source}"
        )
    return path
