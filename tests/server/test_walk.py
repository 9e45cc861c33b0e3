"""Every route, as the application lists them, against callers who must not get in."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from dotori.server.app import create_api
from tests.servers import token_for

OPEN_TO_ALL = re.compile(
    r"/(health|ready|console/?|openapi\.json|docs.*|assets/.*|collections/\{name\}/page/)?"
)
"""With its last slash, a page's address only redirects."""
PUBLIC = re.compile(
    r"/collections(/\{name\}/(search|suggest|page|layout|pictures/.*"
    r"|recommend|similar|bought-together|buy-again|predict-ratings|events|instantsearch/\w+))?"
)
"""A new route is private, and fails here until it is added on purpose."""


@pytest.fixture(scope="module")
def routes():
    found = [
        (method, route.path)
        for route in iter_route_contexts(create_api().routes)
        if not OPEN_TO_ALL.fullmatch(route.path)
        for method in route.methods
    ]
    assert ("POST", "/collections/{name}/documents") in found
    return found


def admitted(client, routes):
    """The routes that answer this client with anything but a refusal of access."""
    return {
        (method, path)
        for method, path in routes
        if client.request(
            method, re.sub(r"\{.*?\}", "1", path.replace("{name}", "shop"))
        ).status_code
        not in (401, 403)
    }


@pytest.mark.parametrize("key", [None, "dotori_secret_0123"])
def test_no_key_and_a_wrong_key_open_nothing(server, routes, key):
    assert admitted(server.client(key), routes) == set()


def test_the_public_may_only_search_suggest_recommend_and_send_events(server, routes):
    key = server.create_key("shop", public=True)
    server.admin.put("/collections/shop/publication").raise_for_status()
    try:
        for credential in (key["key"], token_for(key), None):
            opened = admitted(server.client(credential), routes)
            assert ("POST", "/collections/{name}/search") in opened
            assert [path for _, path in opened if not PUBLIC.fullmatch(path)] == []
            assert ("GET", "/collections/{name}/events") not in opened
    finally:
        server.admin.delete("/collections/shop/publication")


def test_another_collections_key_opens_nothing_of_this_one(server, routes):
    actions = ["search", "suggest", "recommend", "events", "read", "write", "manage"]
    client = server.client(server.create_key("notes", actions=actions)["key"])
    assert admitted(client, routes) == {("GET", "/collections")}


def test_a_key_that_reads_changes_nothing(server, routes):
    client = server.client(server.create_key("shop", actions=["read"])["key"])
    others = {route for route in admitted(client, routes) if route[0] != "GET"}
    assert others == {("POST", "/collections/{name}/analyze")}
