import asyncio
import json
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

import dotori
from dotori.crawl import CrawlRequest
from dotori.crawl import crawl as run_crawl
from dotori.model.errors import CrawlFailed
from dotori.store.frontier import Frontier

PAGES = 130


class Cancelled(Exception):
    pass


def cancel_at(stage, count):
    def progress(name, done, total):
        if name == stage and done >= count:
            raise Cancelled

    return progress


def grow(site, pages):
    paths = [f"/{number}" for number in range(pages)]
    for number, path in enumerate(paths):
        site.page(path, *paths[4 * number + 1 : 4 * number + 5], paths[number // 2], "/copy")
    site.routes["/copy"] = site.routes["/1"]
    return list(map(site.url, paths))


def uninterrupted(site, folder, ids):
    with dotori.open(folder) as collection:
        run_crawl(collection, CrawlRequest.of({"urls": site.url("/0")}))
        return list(map(collection.get, ids))


@pytest.mark.parametrize("stage", ["Crawling", "Linking"])
def test_a_cancelled_crawl_resumes(site, crawl, collection, tmp_path, stage):
    ids = grow(site, 40)
    with pytest.raises(Cancelled):
        crawl("/0", progress=cancel_at(stage, 20))
    done = {id for id in ids[1:] if collection.get(id)}
    site.requests.clear()
    report = crawl("/0")
    assert len(done) >= 15 and done.isdisjoint(map(site.url, site.fetched()))
    assert (report.resumed, report.added, len(collection)) == (True, 40, 40)
    assert list(map(collection.get, ids)) == uninterrupted(site, tmp_path / "whole", ids)
    assert not crawl("/0").resumed


def test_resume_can_be_turned_off(site, crawl):
    grow(site, 20)
    with pytest.raises(Cancelled):
        crawl("/0", progress=cancel_at("Crawling", 10))
    site.requests.clear()
    assert not crawl("/0", resume=False).resumed
    assert len(set(site.fetched())) == 21


def test_a_crawl_that_is_waiting_can_be_cancelled(site, crawl):
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 3600"
    with pytest.raises(Cancelled):
        crawl(progress=cancel_at("Crawling", 0))
    assert site.fetched() == []


def test_pages_that_could_not_be_stored_are_not_done(site, crawl, collection, monkeypatch):
    def full_disk(documents):
        raise OSError("no space")

    grow(site, 10)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(collection, "add", full_disk)
        crawl("/0")
    assert crawl("/0").added == len(collection) == 10


def test_a_killed_crawl_resumes(site, quick_cli, tmp_path):
    ids, last, killed = grow(site, PAGES), f"/{PAGES - 1}", threading.Event()
    # The last page does not come until the crawl is dead, so the crawl cannot finish first.
    page, site.routes[last] = site.routes[last], lambda request: killed.wait(300) and page
    (folder := tmp_path / "killed").mkdir()
    command = [sys.executable, "-m", "dotori", "crawl", folder, site.url("/0"), "--timeout=300"]
    with closing(Frontier(folder, "")) as frontier, subprocess.Popen(command) as process:
        while not frontier.depths() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        process.wait()
        done = frontier.depths().keys() - {site.url("/0")}
    killed.set()
    site.requests.clear()
    report = json.loads(quick_cli("crawl", "killed", site.url("/0"), "--json").stdout)
    assert (report["resumed"], report["added"]) == (True, PAGES)
    assert done.isdisjoint(map(site.url, site.fetched()))
    with dotori.open(folder) as collection:
        assert len(collection) == PAGES
        assert list(map(collection.get, ids)) == uninterrupted(site, tmp_path / "whole", ids)


def test_a_crawl_works_inside_a_running_event_loop(site, crawl):
    async def notebook_cell():
        return crawl()

    site.tree("/a")
    assert asyncio.run(notebook_cell()).added == 2


def test_a_collection_takes_one_crawl_at_a_time(site, crawl):
    site.tree("/a")
    with pytest.raises(CrawlFailed, match="Another crawl"):
        crawl(progress=lambda *position: crawl())
