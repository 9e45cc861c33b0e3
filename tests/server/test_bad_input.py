import json
import socket
from http.client import HTTPResponse
from urllib.parse import quote

import pytest

from tests.servers import refusal

SEARCH = "/collections/shop/search"


@pytest.mark.parametrize("path", ["search", "documents", "documents/delete", "analyze", "keys"])
@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b'{"limit": NaN}', "invalid_json"),
        (b'{"limit": 1e999}', "invalid_json"),
        (rb'{"query": "\ud800"}', "invalid_json"),
        ('{"query": "도토리"}'.encode("cp949"), "invalid_json"),
        (b"query=laptop", "invalid_json"),
        (b"[" * 100_000, "invalid_json"),
        (b"[" * 65 + b"]" * 65, "limit_exceeded"),
        (b"null", "invalid_request"),
        (b'"laptop"', "invalid_request"),
    ],
    ids=lambda value: value if isinstance(value, str) else ascii(value[:14]),
)
def test_a_malformed_body_is_refused_with_its_cause(server, path, body, code):
    assert refusal(server.admin.post(f"/collections/notes/{path}", content=body)) == (400, code)


@pytest.mark.parametrize("media", ["application/x-www-form-urlencoded", "text/plain"])
def test_json_is_read_under_the_labels_that_curl_and_browsers_give_it(server, media):
    body = '\ufeff{"query": "노트북"}'.encode()
    assert server.admin.post(SEARCH, content=body, headers={"Content-Type": media}).json()["total"]


def test_another_media_type_is_refused_with_the_right_way(server):
    csv = {"content": "id\n1\n", "headers": {"Content-Type": "text/csv"}}
    for reply, advice in [
        (server.admin.post(SEARCH, **csv), "application/json"),
        (server.admin.post("/collections/notes/documents", **csv), "/files/"),
        (server.admin.put("/collections/notes/files/a.csv", files={"file": b"id"}), "no form"),
    ]:
        assert refusal(reply) == (415, "unsupported_media_type")
        assert advice in reply.text


@pytest.mark.parametrize("query", ["query=%B3%EB", "limit=1&limit=2", "limit=x", "ranges={"])
def test_a_malformed_url_is_refused(server, query):
    assert server.admin.get(f"{SEARCH}?{query}").status_code == 400


def test_a_large_body_is_refused_whether_or_not_its_length_is_declared(server):
    public = server.client(server.create_key("shop", public=True)["key"])
    megabyte = b" " * 2**20
    for client, path in [(public, SEARCH), (server.admin, "/collections/notes/documents")]:
        for content in (3 * megabyte, iter([megabyte] * 3)):
            assert refusal(client.post(path, content=content)) == (413, "body_too_large")


def test_the_public_has_tighter_limits_than_a_backend(server):
    public = server.client(server.create_key("shop", public=True)["key"])
    for body in ({"limit": 251}, {"offset": 10_001}, {"query": "laptop " * 300}):
        assert refusal(public.post(SEARCH, json=body)) == (400, "limit_exceeded")
        assert server.admin.post(SEARCH, json=body).is_success
    for body in ({"offset": 10**30}, {"query": "a" * 10_001}, {"filter": "(" * 99}):
        assert server.admin.post(SEARCH, json=body).status_code == 400


def test_a_wrong_address_gets_an_error_of_the_usual_shape(server):
    assert refusal(server.admin.get("/nowhere")) == (404, "not_found")
    assert refusal(server.admin.delete(SEARCH)) == (405, "method_not_allowed")
    reply = server.admin.post("/collections/shpo/search")
    assert refusal(reply) == (404, "not_found")
    assert 'Did you mean "shop"' in reply.json()["error"]["message"]


def sent_raw(server, head, body=b""):
    """The status and JSON of the reply to bytes that httpx would not send."""
    with socket.create_connection(("127.0.0.1", server.admin.base_url.port), 60) as connection:
        key = f"Host: dotori\r\nAuthorization: Bearer {server.admin_key}"
        connection.sendall(f"{head}\r\n{key}".encode() + body)
        reply = HTTPResponse(connection)
        reply.begin()
        return reply.status, json.load(reply)


def test_hangul_may_stand_in_a_url_as_curl_sends_it(server):
    _, reply = sent_raw(server, f"GET {SEARCH}?query=노트북 HTTP/1.1", b"\r\n\r\n")
    assert reply["total"] == 1


def test_an_offer_of_http2_is_passed_over_and_the_body_is_kept(server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert server.admin.post(SEARCH, json={"query": "bag"}, headers=offer).json()["total"] == 1


def test_an_offer_of_http2_keeps_a_chunked_body_and_the_connection(server):
    offer = {"Connection": "Upgrade", "Upgrade": "h2c"}
    for _ in range(2):
        reply = server.admin.post(SEARCH, content=iter([b'{"query":', b' "bag"}']), headers=offer)
        assert reply.json()["total"] == 1


def test_the_longest_korean_query_fits_in_a_url(server):
    query = quote("노트북 " * 2_499 + "가방")
    status, reply = sent_raw(server, f"GET {SEARCH}?query={query} HTTP/1.1", b"\r\n\r\n")
    assert len(query) > 2**16 and status == 200 and reply["total"]


@pytest.mark.parametrize("line", ["CONNECT dotori:80 HTTP/1.1", "hello", "GET /\0 HTTP/1.1"])
def test_what_is_no_request_is_refused(server, line):
    status, reply = sent_raw(server, line, b"\r\n\r\n")
    assert (status, reply["error"]["code"]) == (400, "malformed_request")


def test_endless_headers_are_refused(server):
    status, reply = sent_raw(server, "GET /health HTTP/1.1", b"a" * 128 * 2**10)
    assert (status, reply["error"]["code"]) == (400, "malformed_request")
