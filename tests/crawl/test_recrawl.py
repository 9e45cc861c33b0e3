import pytest

from dotori.model.errors import CrawlFailed

PATHS = ("/a", "/b", "/c", "/d", "/e", "/f")
LOGIN_FORM = '<title>Acme</title><form><input name="user"><input type="password"></form>'


def counts(report):
    return report.added, report.changed, report.unchanged, report.removed


@pytest.fixture
def documents(site, crawl, collection):
    """The collection's pages, after a first crawl."""
    site.tree(*PATHS)
    assert counts(crawl()) == (7, 0, 0, 0)
    site.requests.clear()
    return lambda: [collection.get(site.url(path)) for path in ("/", *PATHS)]


@pytest.mark.parametrize("etags", [True, False])
def test_an_unchanged_site_is_not_written_again(site, crawl, collection, monkeypatch, etags):
    site.etags = etags
    site.tree("/a", "/copy")
    site.routes["/copy"] = site.routes["/a"]
    crawl()
    site.requests.clear()
    written = []
    for method in ("add", "update", "delete"):
        monkeypatch.setattr(collection, method, lambda items, **options: written.extend(items))
    assert counts(crawl()) == (0, 0, 2, 0)
    assert written == []
    assert sum(request.status == 304 for request in site.requests) == (2 if etags else 0)


def test_last_modified_is_sent_back(site, crawl):
    site.etags, stamp = False, "Wed, 21 Oct 2015 07:28:00 GMT"
    site.page("/", headers={"Last-Modified": stamp})
    crawl()
    site.routes["/"] = lambda request: (
        304 if request.headers["If-Modified-Since"] else 500,
        {},
        "",
    )
    assert counts(crawl(sitemaps=False)) == (0, 0, 1, 0)
    assert site.requests[-1].headers["If-Modified-Since"] == stamp


def test_a_second_crawl_follows_the_site(site, crawl, stored, collection, documents):
    site.page("/a", "/new", text="Rewritten")
    site.page("/new")
    del site.routes["/b"]
    site.page("/c", head='<meta name="robots" content="noindex">')
    site.routes["/moved"] = site.routes["/d"]
    site.redirect("/d", "/moved")
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /e"
    assert counts(crawl()) == (2, 1, 2, 4)
    assert stored("/", "/a", "/new", "/moved", "/f")
    assert collection.get(site.url())["links"] == list(map(site.url, ["/a", "/moved", "/f"]))
    assert collection.get(site.url("/a"))["anchors"] == ["link to /a"]


def test_an_unlinked_page_stays_until_it_is_gone(site, crawl, stored, collection, documents):
    site.page("/", *PATHS[2:])
    del site.routes["/a"]
    report = crawl()
    assert stored("/", *PATHS[1:])
    assert (report.removed, report.broken) == (1, [])
    assert "anchors" not in collection.get(site.url("/b"))


def test_a_renamed_page_is_not_taken_for_a_copy_of_its_old_self(site, crawl, stored, documents):
    site.routes["/renamed"] = site.routes.pop("/a")
    site.page("/", "/renamed", *PATHS[1:])
    crawl()
    assert stored("/", "/renamed", *PATHS[1:])


def test_a_copy_takes_over_when_its_original_goes(site, crawl, stored):
    site.tree("/a", "/copy")
    site.routes["/copy"] = site.routes["/a"]
    crawl()
    del site.routes["/a"]
    assert counts(crawl()) == (1, 0, 1, 1)
    assert stored("/", "/copy")


def test_a_page_deleted_by_hand_comes_back(site, crawl, collection, documents):
    before = documents()
    collection.delete([site.url("/a")])
    assert counts(crawl()) == (1, 0, 6, 0)
    assert documents() == before


@pytest.mark.parametrize(
    "limits", [{"max_pages": 2}, {"max_depth": 0}, {"exclude": "/b"}, {"include": "/a"}]
)
def test_a_narrower_crawl_removes_nothing(crawl, documents, limits):
    before = documents()
    assert crawl(**limits).removed == 0
    assert documents() == before


def test_another_site_adds_to_the_collection(site, new_site, crawl, collection, documents):
    other = new_site()
    other.page("/", site.url("/a"), text="Elsewhere")
    assert counts(crawl(other.url())) == (1, 0, 0, 0)
    assert all(documents()) and not site.requests
    assert collection.get(other.url())["links"] == [site.url("/a")]


@pytest.mark.parametrize(
    ("routes", "fallback", "message"),
    [
        ({}, (503, {}, ""), "HTTP 503"),
        ({}, (404, {}, ""), "HTTP 404"),
        ({}, (403, {}, ""), "HTTP 403"),
        ({}, (401, {}, ""), "login"),
        ({}, LOGIN_FORM, "login"),
        ({"/enter": LOGIN_FORM}, (302, {"Location": "/enter"}, ""), "login"),
        ({"/sso?to=x": "<p>Your email?"}, (302, {"Location": "/sso?to=x"}, ""), "login"),
        ({}, "<title>Back soon</title>", "outage"),
        ({}, '<title>Back soon</title><meta name="robots" content="noindex">', "outage"),
        ({"/down": "<title>Back soon</title>"}, (302, {"Location": "/down"}, ""), "outage"),
        ({"/": "<title>It works!</title>"}, (404, {}, ""), "outage"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, (404, {}, ""), "robots.txt"),
    ],
)
def test_an_outage_or_login_changes_nothing(site, crawl, documents, routes, fallback, message):
    before = documents()
    site.routes, site.fallback = {"/robots.txt": ""} | routes, fallback
    with pytest.raises(CrawlFailed, match=f"{message}.*Nothing was changed"):
        crawl()
    assert documents() == before


def test_a_dead_site_is_left_alone_while_another_is_crawled(site, new_site, crawl, documents):
    before = documents()
    site.stop()
    other = new_site()
    other.page("/", text="Elsewhere")
    report = crawl("/", other.url())
    assert report.added == 1 and "connection refused" in report.warnings[0]
    assert documents() == before


@pytest.mark.parametrize("answer", [(404, {}, ""), (503, {}, ""), "<title>Back soon</title>"])
def test_an_outage_in_mid_crawl_changes_nothing(site, crawl, documents, answer):
    before, routes = documents(), site.routes

    def last_answer(request):
        site.routes, site.fallback = {}, answer
        return routes["/"]

    site.routes = routes | {"/": last_answer}
    with pytest.raises(CrawlFailed, match="No page was removed"):
        crawl()
    assert documents() == before
    site.routes, site.fallback = routes, (404, {}, "")
    assert counts(crawl()) == (0, 0, 7, 0)


def test_pages_behind_an_error_or_a_login_are_kept_with_a_warning(site, crawl, documents):
    before = documents()
    site.routes |= {"/a": (500, {}, ""), "/b": LOGIN_FORM, "/enter": LOGIN_FORM}
    site.redirect("/c", "/enter", 302)
    assert crawl().warnings == [
        "2 stored pages were left unchanged: a login is needed.",
        "1 stored page was left unchanged: HTTP 500.",
    ]
    assert documents() == before


def test_a_login_box_beside_an_article_is_not_a_login_page(site, crawl):
    site.routes["/"] = f"{LOGIN_FORM}<main><p>{'Jays bury acorns in autumn. ' * 12}</main>"
    assert crawl().added == 1


def test_single_sign_on_is_recognised_without_being_visited(site, new_site, crawl):
    portal = new_site()
    site.fallback = (302, {"Location": portal.url("/oauth2/authorize?state=1")}, "")
    with pytest.raises(CrawlFailed, match="asks for a login"):
        crawl()
    assert not portal.requests
