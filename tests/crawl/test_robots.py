import json
import time
from email.utils import formatdate
from itertools import pairwise
from pathlib import Path

import pytest

from dotori.crawl.pace import retry_after
from dotori.crawl.robots import MAX_BYTES, Rules, header_directives
from dotori.model.errors import CrawlFailed

CASES = Path(__file__).parents[3] / "shared/data/robots/cases.jsonl"


@pytest.mark.skipif(not CASES.exists(), reason="needs Google's robots.txt cases")
def test_the_standard_robots_cases_pass():
    cases = map(json.loads, CASES.read_text("utf-8").splitlines())
    passed = sum(
        Rules(case["robotstxt_latin1"].encode("latin-1"), case["useragent"]).allows(case["url"])
        == (case["expected_outcome"] == "ALLOWED")
        for case in cases
        if case["test_type"] == "STANDARD"
    )
    assert passed >= 121


@pytest.mark.parametrize("start", ["/public", "/"])
def test_the_longest_rule_wins(site, crawl, stored, start):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /\nAllow: /public"
    site.page("/public", "/", "/secret")
    crawl(start)
    assert [request.path for request in site.requests] == ["/robots.txt", "/public"]
    assert stored("/public")


def test_rules_for_dotori_replace_those_for_everyone(site, crawl, stored, reasons):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /\n\nUser-agent: dotori\nDisallow: /b"
    site.tree("/a", "/b")
    site.redirect("/a", "/b/moved")
    assert reasons(crawl()) == dict.fromkeys(["/b", "/b/moved"], "disallowed by robots.txt")
    assert site.fetched() == ["/", "/a"]
    assert all(request.headers["User-Agent"].startswith("Dotori/") for request in site.requests)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_robots_txt_holds_however_it_was_saved(encoding, newline):
    lines = ["User-agent: *", "# 비공개", "Disallow: /private", "Allow: /private/lobby"]
    rules = Rules(newline.join(lines).encode(encoding))
    assert rules.invited == ["/private/lobby"]
    assert not rules.allows("http://site.test/private")
    assert rules.allows("http://site.test/public")


def test_a_rule_cut_by_the_size_limit_is_dropped():
    start = b"User-agent: *\nDisallow: /a\n"
    rules = Rules(start.ljust(MAX_BYTES - 11, b"\n") + b"Disallow: /b/c")
    assert rules.allows("http://site.test/b") and not rules.allows("http://site.test/a")


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_missing_robots_txt_allows_everything(site, crawl, status):
    site.routes["/robots.txt"] = (status, {}, "User-agent: *\nDisallow: /")
    site.tree("/a")
    assert crawl().added == 2


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_failing_robots_txt_allows_nothing(site, crawl, status):
    site.routes["/robots.txt"] = (status, {}, "")
    site.tree("/a")
    with pytest.raises(CrawlFailed, match=f"robots.txt answers HTTP {status}"):
        crawl()
    assert site.fetched() == []


def test_robots_txt_may_redirect(site, crawl):
    site.redirect("/robots.txt", "/rules")
    site.routes["/rules"] = "User-agent: *\nDisallow: /"
    with pytest.raises(CrawlFailed, match="disallowed by robots"):
        crawl()


def test_crawl_delay_spaces_requests(site, crawl):
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.1"
    site.tree("/a", "/b", "/c")
    started = time.monotonic()
    crawl(sitemaps=False)
    times = sorted(request.time for request in site.requests)
    assert len(times) == 5
    assert all(moment - started >= 0.1 * turn for turn, moment in enumerate(times))


def test_retry_after_is_waited_for(site, crawl, stored):
    site.tree("/a")
    answers = iter([(429, {"Retry-After": "1"}, ""), site.html("At last")])
    site.routes["/a"] = lambda request: next(answers)
    crawl()
    [(first, second)] = pairwise(request.time for request in site.requests if request.path == "/a")
    assert second - first >= 1
    assert stored("/", "/a")


def test_a_long_retry_after_ends_the_crawl_instead_of_hanging(site, crawl):
    site.tree("/a")
    site.routes["/a"] = (503, {"Retry-After": "3600"}, "")
    with pytest.raises(CrawlFailed, match=r"pause of 60 minutes.*resume"):
        crawl()
    assert site.fetched() == ["/", "/a"]


def test_retry_after_may_be_a_date():
    assert retry_after(formatdate(time.time() + 600, usegmt=True)) == pytest.approx(600, abs=30)
    assert retry_after("soon") is None


def test_a_site_gets_no_more_requests_at_once_than_the_concurrency(site, crawl):
    running, counts = set(), []

    def slow(request):
        running.add(request.path)
        counts.append(len(running))
        time.sleep(0.03)
        running.remove(request.path)
        return site.html(request.path)

    site.page("/", *(f"/{number}" for number in range(10)))
    site.fallback = slow
    assert crawl(concurrency=2).added == 11
    assert max(counts) <= 2


def test_noindex_and_nofollow_hold_in_tags_and_headers(site, crawl, stored):
    site.tree("/tag", "/header", "/closed", "/shut", "/rel")
    site.page("/tag", "/1", head='<meta name="robots" content="noindex">')
    site.page("/header", "/2", headers={"X-Robots-Tag": "noindex"})
    site.page("/closed", "/never", head='<meta name="ROBOTS" content="NOFOLLOW">')
    site.page("/shut", "/never", headers={"X-Robots-Tag": "nofollow"})
    site.routes["/rel"] = '<title>Rel</title><a rel="nofollow" href="/never">never</a>'
    site.page("/1")
    site.page("/2")
    crawl()
    assert stored("/", "/closed", "/shut", "/rel", "/1", "/2")
    assert "/never" not in site.fetched()


@pytest.mark.parametrize(
    ("headers", "noindex"),
    [
        (["none"], True),
        (["max-image-preview: none"], False),
        (["max-snippet: 20, NoIndex"], True),
        (["unavailable_after: Friday, 25 Jun 2100 15:00:00 PST, noindex"], True),
        (["googlebot: nofollow, noindex"], False),
        (["googlebot: nofollow", "noindex"], True),
        (["dotori: noindex"], True),
    ],
)
def test_a_header_for_another_crawler_is_ignored(headers, noindex):
    assert ("noindex" in header_directives(headers)) == noindex
