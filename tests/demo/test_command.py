import re
from functools import partial
from pathlib import Path

import pytest

import dotori
from dotori.demo import prepare
from tests.servers import Server


@pytest.fixture
def offline(tmp_path):
    """The environment of a new user, who has no model and cannot fetch one."""
    home = str(tmp_path / "home")
    return {"XDG_DATA_HOME": home, "HF_HOME": home, "HF_HUB_CACHE": home, "HF_HUB_OFFLINE": "1"}


@pytest.fixture
def demo(offline):
    return partial(Server, command="demo", env=offline)


def collection_path(server):
    return server.wait_for(lambda: re.search(r"(/collections/\S+)/page", server.output))[1]


def titles(server, query):
    """What a visitor with no key finds, at the address that was printed."""
    reply = server.client().post(f"{collection_path(server)}/search", json={"query": query})
    return [hit["title"] for hit in reply.raise_for_status().json()["hits"]]


def test_the_sample_starts_with_no_network_and_again_on_a_second_run(demo, offline):
    with demo() as server:
        assert "invented" in server.client().get("/", follow_redirects=True).text
        found = titles(server, "가벼운 노트북")
        assert "노트북" in found[0]
        assert server.stop() == 0
        assert "Traceback" not in server.output
    (store,) = Path(offline["XDG_DATA_HOME"]).rglob("store.sqlite")
    with dotori.open(store.parent) as shop:
        size = len(shop)
        prepare(shop, None)
        assert (len(shop), shop.search("가벼운 노트북").hits[0].title) == (size, found[0])


def test_a_file_is_served_without_its_bad_row(demo, tmp_path):
    path = tmp_path / "내 상품.csv"
    path.write_text("id,name\n1,Green teapot\n2,Red,teapot\n3,Blue mug\n")
    with demo(path) as server:
        assert titles(server, "teapot") == ["Green teapot"]
        assert server.output.count("row 3") == 1
        assert f"{server.url}/console\n" in server.output
        assert server.admin_key not in server.output


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("example.com", "A site starts with https://"),
        ("empty", "nothing to search"),
        ("collection", "dotori publish collection"),
    ],
)
def test_a_source_with_nothing_to_show_is_refused(
    quick_cli, monkeypatch, offline, collection, source, message
):
    (collection.folder.parent / "empty").mkdir()
    monkeypatch.setenv("XDG_DATA_HOME", offline["XDG_DATA_HOME"])
    outcome = quick_cli("demo", source)
    assert outcome.returncode == 1
    assert message in outcome.stderr
