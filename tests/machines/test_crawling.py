import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import dotori
from dotori.crawl import team
from dotori.crawl.outcomes import NOINDEX, Failed, Gone, Read, Redirect, packed, unpacked
from dotori.model.errors import CrawlFailed
from dotori.store.frontier import Page
from tests.servers import eventually


class Watched:
    """Fills a site with slow pages, and notes how many are asked for at once."""

    def __init__(self, site, pages=40):
        self.site, self.open, self.most = site, [], 0
        self.gate = threading.Event()
        paths = [f"/p{chr(97 + n % 26) * (1 + n // 26)}" for n in range(pages)]
        site.release.set()
        site.page("/", "/gate")
        site.routes["/gate"] = lambda _: self.gate.wait() and site.html("Gate", *paths, "/old")
        site.routes |= dict.fromkeys(paths, self._slow)
        site.redirect("/old", "/missing")

    def _slow(self, request):
        self.open.append(request)
        self.most = max(self.most, len(self.open))
        time.sleep(0.05)
        self.open.remove(request)
        return self.site.html(f"About {request.path}", "/")


class Helping:
    """A `Progress` that counts the visits made for a leader."""

    done = None

    def __call__(self, stage, done, total):
        if stage == "Helping":
            self.done = done


def crawl(folder, site, progress=lambda *_: None, **options):
    with dotori.open(folder, progress=progress) as collection:
        return collection.crawl(site.url(), **options)


@pytest.fixture
def threads(site):
    with ThreadPoolExecutor(2) as pool:
        yield pool


@pytest.mark.parametrize(
    "outcome",
    [
        Read(Page("u", 1, None, "m", "d", "f", "s", None, [["v", "글"]]), "added", {"id": "u"}),
        Read(Page("u", 1, "e", None, "d", "f", "s", "c", []), unwanted=NOINDEX),
        Redirect("v", True),
        Gone("HTTP 404"),
        Failed("HTTP 404"),
    ],
)
def test_an_outcome_survives_the_way_to_the_leader(outcome):
    assert repr(unpacked(packed(outcome))) == repr(outcome)


def test_a_team_finds_what_one_crawler_does_and_is_as_polite(here, there, site, threads, tmp_path):
    watched, helping = Watched(site), Helping()
    leader = threads.submit(crawl, here, site, concurrency=2)
    eventually(site.fetched)
    helper = threads.submit(crawl, there, site, helping, concurrency=2)
    eventually(lambda: helping.done is not None)
    watched.gate.set()
    assert helper.result() == leader.result()
    assert (helping.done > 0, watched.most) == (True, 2)
    assert len(site.fetched()) == len(set(site.fetched()))

    alone = crawl(tmp_path / "alone", site)
    assert replace(leader.result(), seconds=0) == replace(alone, seconds=0)
    with dotori.open(here) as shared, dotori.open(tmp_path / "alone") as single:
        assert {d["id"]: d for d in shared} == {d["id"]: d for d in single}


def test_a_helper_takes_over_from_a_leader_that_is_killed(here, there, site, threads):
    watched, helping = Watched(site), Helping()
    with subprocess.Popen([sys.executable, "-m", "dotori", "crawl", here, site.url()]) as leader:
        eventually(site.fetched)
        helper = threads.submit(crawl, there, site, helping)
        eventually(lambda: helping.done is not None)
        leader.kill()
    watched.gate.set()
    assert helper.result().added == 42


def test_a_leader_makes_the_visits_of_a_helper_that_stops(here, there, site, threads, monkeypatch):
    monkeypatch.setattr(team, "SILENCE_SECONDS", 1)
    watched, helping = Watched(site), Helping()

    def soon_stopping(*call):
        helping(*call)
        if helping.done:
            raise InterruptedError

    leader = threads.submit(crawl, here, site)
    eventually(site.fetched)
    helper = threads.submit(crawl, there, site, soon_stopping)
    eventually(lambda: helping.done is not None)
    watched.gate.set()
    assert leader.result().added == 42
    assert isinstance(helper.exception(), InterruptedError)


def test_a_worker_with_other_credentials_does_not_join(here, there, site, threads):
    watched = Watched(site, pages=1)
    leader = threads.submit(crawl, here, site, headers={"Cookie": "mine"})
    eventually(site.fetched)
    try:
        with pytest.raises(CrawlFailed, match="Another crawl"):
            crawl(there, site, headers={"Cookie": "yours"})
    finally:
        watched.gate.set()
    assert leader.result().added == 3
