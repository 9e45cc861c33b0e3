import gzip
import time
from itertools import repeat

import pytest

from dotori.crawl import BrokenLink
from dotori.model.errors import CrawlFailed


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def test_links_resolve_against_the_address_after_a_redirect(site, crawl, stored):
    site.redirect("/foo", "/foo/")
    site.page("/foo/", "page.html", "/elsewhere")
    site.page("/foo/page.html")
    crawl("/foo")
    assert stored("/foo/", "/foo/page.html")
    assert site.fetched() == ["/foo", "/foo/", "/foo/page.html"]


def test_links_resolve_against_base(site, crawl, stored):
    site.page("/", "/a/b/c")
    site.page("/a/b/c", "x", head='<base href="/forum/">')
    site.page("/forum/x")
    crawl()
    assert stored("/", "/a/b/c", "/forum/x")


def test_a_canonical_that_redirects_back_gives_one_document(site, crawl, stored):
    site.page("/page/", head=canonical("/page"))
    site.redirect("/page", "/page/")
    site.page("/", "/page/")
    assert crawl().added == 2
    assert stored("/", "/page/")
    assert crawl().unchanged == 2


def test_a_page_takes_the_id_of_its_canonical(site, crawl, stored, collection):
    site.tree("/print", "/amp")
    site.page("/print", head=canonical("/the-article"))
    site.page(
        "/amp", headers={"Link": '</style.css>; rel=preload, </the-article>; rel="canonical"'}
    )
    site.page("/the-article")
    crawl()
    assert stored("/", "/the-article")
    assert collection.get(site.url())["links"] == [site.url("/the-article")]


@pytest.mark.parametrize("target", ["file:///doc/a.html", "/outside", "/docs/lost", "/docs/"])
def test_a_useless_canonical_is_ignored(site, crawl, stored, target):
    site.page("/docs/", "a")
    site.page("/docs/a", head=canonical(target))
    site.page("/outside")
    crawl("/docs/")
    assert stored("/docs/", "/docs/a")


def test_pages_that_name_each_other_as_canonical_give_one_document(site, crawl, stored):
    site.tree("/b", "/a")
    site.page("/a", head=canonical("/b"))
    site.page("/b", head=canonical("/a"))
    crawl()
    assert stored("/", "/a")


def test_copies_become_the_one_with_the_shortest_address(site, crawl, stored):
    site.page("/", "/a?view=full", "/index.html", "/b?utm_source=mail", "/b#part")
    site.routes["/index.html"] = site.routes["/"]
    site.page("/a?view=full", text="Acorns")
    site.page("/a", text="Acorns")
    site.page("/b", "/a")
    report = crawl()
    assert stored("/", "/a", "/b")
    assert (report.added, report.removed) == (3, 0)
    assert [skipped.detail for skipped in report.skipped] == [site.url("/a"), site.url("/")]
    assert site.fetched().count("/b") == 1


def test_the_links_of_a_copy_are_followed(site, crawl, collection):
    site.page("/", "/v1/", "/v2/")
    for version in ("v1", "v2"):
        site.page(f"/{version}/", "guide", text="Contents")
        site.page(f"/{version}/guide")
    crawl()
    assert collection.get(site.url("/v1/guide")) and collection.get(site.url("/v2/guide"))


def test_links_and_anchors_name_documents(site, crawl, collection):
    site.routes["/"] = """<title>Home</title><p><a href="/old">grand hotel</a> <a href="/">self</a>
        <a href="/lost">lost</a> <a href="/new#rooms">rooms</a> <a href="/meta">other</a>
        <a href="/other" rel="nofollow">paid</a> <a href="mailto:me@site.test">mail</a>"""
    site.redirect("/old", "/new")
    site.routes["/meta"] = '<meta http-equiv="refresh" content="0; url=/other">'
    site.page("/new", "/old")
    site.page("/other")
    crawl()
    assert collection.get(site.url())["links"] == [site.url("/new"), site.url("/other")]
    assert collection.get(site.url("/new"))["anchors"] == ["grand hotel", "rooms"]
    assert collection.get(site.url("/other"))["anchors"] == ["other"]
    assert "links" not in collection.get(site.url("/new"))


def test_broken_links_name_a_page_that_holds_them(site, crawl):
    site.tree("/a")
    site.page("/a", "/lost", "/loop", "/moved")
    site.redirect("/loop", "/loop")
    site.redirect("/moved", "/lost")
    assert crawl().broken == [
        BrokenLink(site.url("/loop"), "a redirect loop", site.url("/a")),
        BrokenLink(site.url("/lost"), "HTTP 404", site.url("/a")),
        BrokenLink(site.url("/moved"), f"HTTP 404 at {site.url('/lost')}", site.url("/a")),
    ]


def test_links_and_redirects_never_leave_the_scope(site, new_site, crawl, reasons):
    other = new_site()
    site.page("/docs/", "/blog", other.url(), "away", "up", "drafts/1", "photo.JPG")
    site.redirect("/docs/away", other.url())
    site.redirect("/docs/up", "/blog")
    assert reasons(crawl("/docs/", exclude="drafts")) == {
        "/blog": "out of scope",
        "/docs/away": "redirects out of scope",
        "/docs/drafts/1": "out of scope",
        "/docs/photo.JPG": "not HTML or PDF",
        "/docs/up": "redirects out of scope",
    }
    assert not other.requests and "/blog" not in site.fetched()


def test_a_start_url_that_leads_off_site_says_where(site, new_site, crawl):
    other = new_site()
    site.redirect("/", other.url("/home"))
    with pytest.raises(CrawlFailed, match=f"redirects to {other.url('/home')}"):
        crawl()
    assert not other.requests


def test_a_redirect_that_adds_a_session_is_followed(site, crawl, stored):
    site.redirect("/", "/;jsessionid=1", 302)
    site.page("/;jsessionid=1")
    crawl()
    assert stored("/")


def test_korean_addresses_work_in_links_and_raw_redirects(site, crawl, stored):
    site.page("/", "/가", "/old")
    site.redirect("/old", "/나".encode("cp949").decode("latin-1"))
    site.page("/%EA%B0%80")
    site.page("/%B3%AA")
    crawl()
    assert stored("/", "/%EA%B0%80", "/%B3%AA")


def test_a_page_labelled_euc_kr_is_read_as_cp949(site, crawl, collection):
    body = site.html("똠양꿍").encode("cp949")
    site.routes["/"] = (200, {"Content-Type": "text/html; charset=EUC-KR"}, body)
    crawl()
    assert collection.get(site.url())["text"] == "똠양꿍"


def test_a_minified_blog_page_gives_its_article(site, crawl, collection):
    site.routes["/"] = (
        "<html lang=en><title>Acorns</title><script type=application/ld+json>"
        '{"@type":"BlogPosting","datePublished":"2024-03-05"}</script><script>track()</script>'
        "<nav><a href=/>Menu</a></nav><article><p>Jays bury acorns.</article><footer>Legal</footer>"
    )
    crawl()
    page = collection.get(site.url())
    assert (page["title"], page["text"]) == ("Acorns", "Jays bury acorns.")
    assert page["date"].startswith("2024-03-05")


def test_a_pdf_is_indexed_and_a_damaged_one_reported(site, crawl, collection, reasons):
    pdf = b"""%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 43>>stream\nBT /F 12 Tf 20 50 Td (Annual harvest) Tj ET\nendstream endobj
trailer<</Root 1 0 R>>"""
    site.page("/", "/a.pdf", "/b.pdf")
    site.routes["/a.pdf"] = (200, {"Content-Type": "application/octet-stream"}, pdf)
    site.routes["/b.pdf"] = (200, {"Content-Type": "application/pdf"}, pdf[:30])
    assert reasons(crawl()) == {"/b.pdf": "unreadable"}
    assert collection.get(site.url("/a.pdf"))["text"] == "Annual harvest"


def test_bad_pages_do_not_stall_the_crawl(site, crawl, stored, reasons):
    def drip():
        while True:
            yield b" "
            time.sleep(0.05)

    site.tree("/good", "/endless", "/bomb", "/slow", "/video", "/cut", "/garbled", "/empty", "/r")
    site.routes |= {
        "/endless": (200, {}, repeat(b"x" * 4096)),
        "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**24), 1)),
        "/slow": (200, {}, drip()),
        "/video": (200, {"Content-Type": "video/mp4"}, repeat(b"x" * 4096)),
        "/cut": (200, {"Content-Length": 999, "Connection": "close"}, "<p>Half"),
        "/garbled": (200, {"Content-Encoding": "gzip"}, "<p>Not gzip"),
        "/empty": "<script>render()</script>",
    }
    del site.routes["/r"]
    site.fallback = lambda request: (302, {"Location": f"{request.path}r"}, "")
    assert reasons(crawl(max_page_bytes=100_000, timeout=1)) == {
        "/endless": "larger than max_page_bytes (100,000)",
        "/bomb": "larger than max_page_bytes (100,000)",
        "/slow": "no full answer in 1 seconds",
        "/video": "not HTML or PDF",
        "/cut": "the answer was cut off or malformed",
        "/garbled": "the answer was cut off or malformed",
        "/empty": "no text (it may need JavaScript)",
        "/" + "r" * 11: "too many redirects",
    }
    assert stored("/", "/good")


def test_max_pages_is_exact(site, crawl, collection):
    site.tree(*(f"/{number}" for number in range(20)))
    report = crawl(max_pages=5)
    assert len(collection) == len(site.fetched()) == 5
    assert report.truncated and "max_pages" in report.warnings[0]


def test_depth_is_the_shortest_way_however_slow_it_is(site, crawl, stored):
    site.page("/", "/slow", "/a")
    site.routes["/slow"] = lambda request: time.sleep(0.2) or site.html("Slow", "/c")
    for path, link in zip(["/a", "/b", "/c", "/d"], ["/b", "/c", "/d", "/e"], strict=True):
        site.page(path, link)
    assert crawl(max_depth=3).truncated
    assert stored("/", "/slow", "/a", "/b", "/c", "/d")
