"""The official client starts `dotori mcp`, as an assistant's host does."""

import os
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import dotori
from dotori.mcp.replies import PAGE_CHARACTERS
from tests.servers import Server

MANUAL = "Oaks grow slowly. " * 1_500 + "\n\nSquirrels bury <b>acorns</b> & forget them."
ODD_ID = 'a "quoted" \\ id'
DOCUMENTS = [
    {"id": "1", "title": "가벼운 노트북", "brand": "Hana", "price": 990, "cost": 700},
    {"id": "2", "title": "노트북 가방", "brand": "Duri", "price": 40},
    {"id": ODD_ID, "title": "Trees", "text": MANUAL, "url": "https://x.example/", "links": ["1"]},
    {"id": "draft", "title": "Secret 노트북", "draft": True},
]
SCOPE = {"filter": "draft NOT EXISTS", "fields": "title,brand,price,text,url,links"}


class Assistant:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        return result.content[0].text if result.is_error else result.structured_content


@contextmanager
def assistant_for(*arguments, **env):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "dotori", "mcp", *arguments], env=os.environ | env
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(command)) as client,
    ):
        yield Assistant(portal, client)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with dotori.open(tmp_path_factory.mktemp("mcp") / "shop") as shop:
        shop.add(DOCUMENTS)
        shop.track({"user": user, "item": item} for user, item in ["a1", "a2", "b1"])
    return shop.folder


@pytest.fixture(scope="module", params=["folder", "server"])
def assistant(request, folder):
    if request.param == "folder":
        with assistant_for(str(folder), *(f"--{n}={v}" for n, v in SCOPE.items())) as assistant:
            yield assistant
    else:
        with Server(folder) as server:
            key = server.create_key("shop", **SCOPE)["key"]
            with assistant_for(f"{server.url}/collections/shop", DOTORI_KEY=key) as assistant:
                yield assistant
    # A process writes out its log as it ends, so by now any entry would show.
    with dotori.open(folder) as shop:
        assert shop.export_user("b")["requests"] == [], "An assistant's requests are not logged."


def test_the_tools_are_described_and_only_read(assistant):
    tools = assistant.portal.call(assistant.client.list_tools).tools
    assert [tool.name for tool in tools] == ["search", "fetch", "recommend"]
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    assert '"shop"' in assistant.client.instructions
    assert "cost" not in assistant.client.instructions


def test_search_filters_sorts_and_counts(assistant):
    assert assistant.call(
        "search", query="shxmqnr", sort="price:desc", limit=1, facets=["price"]
    ) == {
        "total": 2,
        "corrected": "노트북",
        "results": [
            {"id": "1", "title": "가벼운 노트북", "metadata": {"brand": "Hana", "price": 990}}
        ],
        "facets": {"price": [[40, 1], [990, 1]]},
    }
    assert assistant.call("search", filter="brand = Duri")["results"][0]["id"] == "2"


@pytest.mark.parametrize("passages", [False, True])
def test_a_question_gets_the_part_that_answers_it_as_plain_text(assistant, passages):
    found = assistant.call("search", query="what do -squirrels bury?", passages=passages)
    best = found["results"][0]
    assert best["text"].endswith("Squirrels bury <b>acorns</b> & forget them.")
    assert (best["url"], len(best["text"]) < 2_000) == ("https://x.example/", True)


def test_fetch_gives_a_long_document_in_parts(assistant):
    first = assistant.call("fetch", id=ODD_ID)
    last = assistant.call("fetch", id=ODD_ID, offset=first["next_offset"])
    assert (first["next_offset"], last["next_offset"]) == (PAGE_CHARACTERS, None)
    assert first["text"] + last["text"] == MANUAL
    assert assistant.call("fetch", id=1)["metadata"] == {"brand": "Hana", "price": 990}


def test_recommend_gives_reasons(assistant):
    for visitor in ({"user": "b"}, {"history": [1]}):
        best = assistant.call("recommend", **visitor)["results"][0]
        assert (best["id"], bool(best["reason"])) == ("2", True)


def test_a_mistake_is_explained_and_the_scope_holds(assistant):
    assert "malformed at position" in assistant.call("search", filter="price < cheap")
    assert "not among those that you may read" in assistant.call("search", filter="cost > 1")
    assert 'No document has the id "draft"' in assistant.call("fetch", id="draft")


def test_a_folder_that_is_no_collection_stops_it_at_once(quick_cli):
    ended = quick_cli("mcp", "nowhere")
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "not a collection" in ended.stderr
