import gzip

import pytest

from dotori.crawl import sitemaps
from dotori.crawl.sitemaps import parse_sitemap

URL = "http://site.test/sitemap.xml"


def xml(kind, *urls):
    root = {"url": "urlset", "sitemap": "sitemapindex"}[kind]
    entries = "".join(f"<{kind}><loc>\n {url} </loc></{kind}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_sitemap_indexes_lead_to_unlinked_pages(site, crawl, stored):
    site.routes["/robots.txt"] = f"Sitemap: {site.url('/sitemaps')}"
    children = map(site.url, ["/sitemap.gz", "/sitemaps", "/sitemap-lost"])
    site.routes["/sitemaps"] = xml("sitemap", *children)
    pages = xml("url", *map(site.url, ["/docs/orphan", "/docs/lost", "/blog"]))
    site.routes["/sitemap.gz"] = gzip.compress(pages.encode())
    for path in ("/docs/", "/docs/orphan", "/blog"):
        site.page(path)
    report = crawl("/docs/")
    assert stored("/docs/", "/docs/orphan")
    assert [link.source for link in report.broken] == [site.url("/sitemap.gz")]
    assert report.warnings == [f"The sitemap {site.url('/sitemap-lost')} was not read: HTTP 404."]


def test_the_usual_sitemap_is_tried_unless_sitemaps_are_off(site, crawl):
    site.routes["/sitemap.xml"] = xml("url", site.url("/orphan"))
    site.page("/")
    site.page("/orphan")
    assert crawl(sitemaps=False).added == 1
    assert crawl().added == 1


def test_a_sitemap_serves_when_the_start_page_is_disallowed(site, crawl, stored):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /$"
    site.routes["/sitemap.xml"] = xml("url", site.url("/public"))
    site.page("/public")
    crawl()
    assert stored("/public")


@pytest.mark.parametrize(
    "content",
    [
        ('\n <?xml version="1.0"?>' + xml("url", "http://site.test/a?b=1&amp;c=2")).encode(),
        xml("url", "<![CDATA[http://site.test/a?b=1&c=2]]>").encode("utf-8-sig"),
        xml("url", "/a?b=1&amp;c=2").encode("utf-16"),
        xml("url", "http://site.test/a?b=1&c=2").encode(),
        xml("url", "http://site.test/a?b=1&amp;c=2").encode()[:-5],
        "http://site.test/a?b=1&c=2\r\n\r\n".encode("utf-8-sig"),
    ],
)
def test_a_sitemap_reads_the_same_however_it_was_saved(content):
    assert parse_sitemap(content, URL).pages == ["http://site.test/a?b=1&c=2"]


def test_a_sitemap_cannot_read_local_files(tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE urlset [<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    content = doctype + xml("url", "http://site.test/&file;")
    assert "secret" not in str(parse_sitemap(content.encode(), URL))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (gzip.compress(bytes(2**21), mtime=0), "larger than"),
        (b"\x1f\x8b broken", "damaged"),
        (b"<html>Welcome</html>", "not a sitemap"),
        (b"", "not a sitemap"),
    ],
    ids=["bomb", "damaged", "html", "empty"],
)
def test_a_bad_sitemap_is_refused_with_a_reason(content, reason, monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_BYTES", 2**20)
    with pytest.raises(ValueError, match=reason):
        parse_sitemap(content, URL)
