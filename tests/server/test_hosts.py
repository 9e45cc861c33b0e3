import pytest

from tests.servers import refusal

KEYLESS = ["/", "/collections/shop/page", "/collections/shop/search", "/collections/shop/layout"]


@pytest.fixture(scope="module")
def visitor(server):
    server.admin.put("/collections/shop/publication").raise_for_status()
    yield server.client()
    server.admin.delete("/collections/shop/publication")


@pytest.mark.parametrize(
    "host", ["rebound.example:8000", "127.0.0.1.rebound.example", "notlocalhost", "shop.example"]
)
def test_a_page_that_rebinds_its_domain_reads_nothing(visitor, host):
    headers = {"Host": host, "X-Forwarded-Host": "localhost", "X-Forwarded-For": "127.0.0.1"}
    for path in KEYLESS:
        assert refusal(reply := visitor.get(path, headers=headers)) == (403, "unknown_host")
        assert "--allow-host" in reply.text


@pytest.mark.parametrize(
    "host", ["localhost:80", "app.localhost", "[::1]:8000", "127.0.0.1", "search.shop.EXAMPLE."]
)
def test_local_names_addresses_and_allowed_names_are_answered(visitor, host):
    for path in KEYLESS:
        assert not visitor.get(path, headers={"Host": host}).is_error


def test_a_proxy_needs_no_name_for_keys_and_health_checks(server, visitor):
    headers = {"Host": "proxy.example"}
    assert server.admin.get("/collections/shop/search", headers=headers).is_success
    assert visitor.get("/health", headers=headers).is_success
