"""Every server here is on loopback. 127.0.0.1 plays a public host, and 127.0.0.2 a private one."""

import socket

import pytest
from aiohttp.abc import AbstractResolver

from dotori.crawl import CrawlRequest, Network
from dotori.crawl.network import is_private
from dotori.model.errors import CrawlFailed

PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"


def network(answer=lambda host: [PRIVATE], **options):
    class Resolver(AbstractResolver):
        async def resolve(self, host, port=0, family=socket.AF_INET):
            common = {"hostname": host, "port": port, "family": socket.AF_INET}
            return [{"host": ip, "proto": 0, "flags": 0, **common} for ip in answer(host)]

        async def close(self):
            pass

    return Network(is_private=lambda address: address != PUBLIC, resolver=Resolver, **options)


@pytest.fixture
def intranet(new_site):
    try:
        site = new_site(PRIVATE)
    except OSError:
        pytest.skip(f"{PRIVATE} is not a loopback address here")
    site.tree("/a")
    return site


def test_only_global_addresses_are_public():
    private = ["10.1.2.3", "127.0.0.1", "0.0.0.0", "169.254.7.7", "100.64.0.1", "224.0.0.1", "::1"]
    private += ["fd00::1", "fe80::1", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"]
    assert [address for address in private if not is_private(address)] == []
    assert not any(map(is_private, ["11.2.3.4", "2600::1", "::ffff:11.2.3.4", "64:ff9b::b02:304"]))


@pytest.mark.parametrize("host", [PRIVATE, "0x7f000002", "intranet.test"])
def test_a_public_site_never_leads_to_a_private_address(site, intranet, crawl, host):
    inside = f"http://{host}:{intranet.server_port}"
    site.routes["/robots.txt"] = f"Sitemap: {inside}/sitemap.xml\nSitemap: /sitemap.txt"
    site.routes["/sitemap.txt"] = f"{inside}/listed"
    site.page("/", f"{inside}/linked", "/away", head=f'<link rel="canonical" href="{inside}/">')
    site.redirect("/away", f"{inside}/redirected")
    report = crawl(include=["/", inside], network=network())
    assert not intranet.requests
    assert report.added == 1
    assert ["private address" in skipped.reason for skipped in report.skipped] == [True] * 4
    assert "private address" in report.warnings[0]


def test_robots_txt_cannot_redirect_to_a_private_address(site, intranet, crawl):
    site.redirect("/robots.txt", intranet.url("/robots.txt"))
    with pytest.raises(CrawlFailed, match="private address"):
        crawl(network=network())
    assert not intranet.requests


@pytest.mark.parametrize("first", [[PUBLIC], [PRIVATE, PUBLIC]])
def test_a_public_name_cannot_turn_private(intranet, crawl, first):
    answers = iter([first])
    rebinding = network(lambda host: next(answers, [PRIVATE]))
    with pytest.raises(CrawlFailed, match="private address"):
        crawl(f"http://site.test:{intranet.server_port}/", network=rebinding)
    assert not intranet.requests


@pytest.mark.parametrize("host", [PRIVATE, "intranet.test"])
def test_a_crawl_may_start_at_a_private_address_unless_that_is_forbidden(intranet, crawl, host):
    start = f"http://{host}:{intranet.server_port}/"
    with pytest.raises(CrawlFailed, match="private address"):
        crawl(start, network=network(allow_private=False))
    assert not intranet.requests
    assert crawl(start, network=network()).added == 2


def test_loopback_is_private_by_default(site, crawl):
    with pytest.raises(CrawlFailed, match="private address"):
        crawl(network=Network(allow_private=False))
    assert not site.requests


def test_headers_go_only_to_the_start_site_and_are_kept_nowhere(site, new_site, crawl, collection):
    other, headers = new_site(), {"Authorization": "Bearer hunter2"}
    other.page("/", text="Elsewhere")
    site.page("/", "/away")
    site.redirect("/away", other.url())
    report = crawl(headers=headers, include=["/", other.url()])
    assert report.added == 2
    assert {request.headers["Authorization"] for request in site.requests} == {"Bearer hunter2"}
    assert {request.headers["Authorization"] for request in other.requests} == {None}
    request = CrawlRequest.of({"urls": site.url(), "headers": headers})
    assert "hunter2" not in f"{report}{request!r}{request.model_dump_json()}"
    files = [path for path in collection.folder.rglob("*") if path.is_file()]
    assert not any(b"hunter2" in path.read_bytes() for path in files)


def test_a_copy_on_the_twin_host_takes_the_start_urls_spelling(site, crawl, collection):
    bare, www = (f"http://{host}:{site.server_port}" for host in ("site.test", "www.site.test"))
    site.page("/", f"{bare}/a", "/a")
    site.page("/a")
    assert crawl(www, network=network(lambda host: [PUBLIC])).added == 2
    assert collection.get(f"{www}/a")
