import re
from datetime import date, timedelta

import pytest


def number_in(request):
    return int(re.search(r"-?\d+$", request.path)[0])


@pytest.mark.parametrize("links", [["more/"], ["a/", "b/", "c/"], ["x/y/page"]])
def test_one_page_with_links_that_grow_ends_soon(site, crawl, collection, links):
    site.fallback = site.html("Welcome", *links)
    assert not crawl(max_pages=500).truncated
    assert len(site.fetched()) < 100
    assert len(collection) == 1


def test_a_page_that_echoes_its_growing_path_ends_soon(site, crawl):
    site.fallback = lambda request: site.html(f"You are at {request.path}", "up/", "down/")
    assert not crawl(max_pages=500).truncated
    assert len(site.fetched()) < 100


def test_a_calendar_ends_soon(site, crawl, reasons):
    def calendar(request):
        day = date.fromisoformat(request.path[-10:])
        links = [f"/events/{day + timedelta(days)}" for days in (1, -1, 31)]
        return site.html(f"Nothing on {day:%A %d %B %Y}", *links)

    site.page("/", "/events/2024-01-01")
    site.fallback = lambda request: calendar(request) if "events" in request.path else ""
    report = crawl(max_pages=500)
    assert len(site.fetched()) < 100
    assert "part of an endless series" in reasons(report).values()
    assert crawl(max_pages=500).added < 50


def test_a_counter_with_an_endless_next_ends(site, crawl):
    site.fallback = lambda request: site.html(
        f"No results on page {number_in(request)}", f"/list?page={number_in(request) + 1}"
    )
    site.routes["/robots.txt"] = ""
    assert not crawl("/list?page=1", max_pages=500, sitemaps=False).truncated
    assert len(site.fetched()) < 150


def test_a_catalogue_whose_pages_differ_only_in_numbers_is_complete(site, crawl):
    for number in range(1, 151):
        children = [f"/item/{child}" for child in (2 * number, 2 * number + 1) if child <= 150]
        site.page(f"/item/{number}", *children, text=f"Bolt, size {number}")
    assert crawl("/item/1").added == 150


def test_a_dated_archive_with_real_text_is_complete(site, crawl):
    for day in range(1, 41):
        text = f"We saw {chr(0xAC00 + 28 * day)}나무"
        site.page(f"/log/2024/05/{day}", f"/log/2024/05/{day + 1}", text=text)
    assert crawl("/log/2024/05/1").added == 40
