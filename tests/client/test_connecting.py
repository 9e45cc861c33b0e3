import re
import socket

import pytest

import dotori
from dotori.client import tasks
from tests.docs.examples import examples_of, run_python
from tests.servers import static_site, token_for


def refusal(call):
    with pytest.raises(dotori.DotoriError) as refused:
        call()
    return refused.value.code, str(refused.value)


@pytest.mark.parametrize(
    "url", ["shop", "localhost:8000", None, "http://a:b@localhost", "http://x/collections/a/page"]
)
def test_a_url_that_names_no_collection_is_refused_with_an_example(url):
    assert "/collections/shop" in refusal(lambda: dotori.connect(url))[1]


def test_the_servers_url_is_enough_for_a_key_of_one_collection(server):
    key = server.create_key("shop", actions=["read"])["key"]
    with dotori.connect(f"{server.url}/", key=f"{key}\n") as shop:
        assert (shop.url, len(shop)) == (f"{server.url}/collections/shop", 4)
        assert key not in repr(shop)
        assert refusal(lambda: shop.delete([1]))[0] == "forbidden"
    assert (
        "Choose from: shop" in refusal(lambda: dotori.connect(server.url, key=server.admin_key))[1]
    )


def test_a_wrong_key_or_name_is_never_a_missing_document(server):
    with dotori.connect(f"{server.url}/collections/shop", key="wrong") as shop:
        assert refusal(lambda: shop.get(1))[0] == "unauthorized"
    with dotori.connect(f"{server.url}/collections/shopp", key=server.admin_key) as shop:
        assert 'Did you mean "shop"' in refusal(lambda: shop.get(1))[1]
    assert "not a key" in refusal(lambda: dotori.connect(server.url, key="열쇠"))[1]
    assert "seconds" in refusal(lambda: dotori.connect(server.url, timeout="long"))[1]


def test_what_is_not_a_dotori_server_is_unavailable(tmp_path):
    with socket.socket() as silent, static_site(tmp_path) as site:
        silent.bind(("127.0.0.1", 0))
        for url in (f"http://127.0.0.1:{silent.getsockname()[1]}", site.url):
            code, message = refusal(lambda url=url: dotori.connect(url))
            assert (code, url in message) == ("unavailable", True)


def test_a_view_cannot_reach_past_a_keys_limits(server):
    url = f"{server.url}/collections/shop"
    for limits in ({"fields": ["title"]}, {"public": True}):
        with dotori.connect(url, key=server.create_key("shop", **limits)["key"]) as shop:
            assert refusal(shop.view(filter="price > 50").search)[0] == "forbidden"
    with dotori.connect(url, key=server.create_key("shop", filter="price = 40")["key"]) as shop:
        assert [hit.id for hit in shop.view(filter="brand = Hana").search()] == ["3"]


def test_a_token_tracks_only_what_it_may(server):
    name = next(server.spares).name
    server.admin.post(f"/collections/{name}/documents", json=[{"id": "1"}])
    token = token_for(server.create_key(name, public=True))
    with dotori.connect(f"{server.url}/collections/{name}", key=token) as shop:
        _, message = refusal(lambda: shop.track([{}, {"item": 1}, {"item": 2}]))
        assert message.endswith("event 3: no document has the item's id.\n2 rejected, 1 stored.")
        assert refusal(lambda: shop.track([{"item": 1}] * 2_000))[0] == "forbidden"


def test_the_docs_example_runs(server, monkeypatch):
    monkeypatch.setenv("DOTORI_ADMIN_KEY", server.admin_key)
    ((_, code),) = examples_of("docs/client.md")
    url = f"{server.url}/collections/{next(server.spares).name}"
    run_python(re.sub(r'http://[^"]+', url, code), {})


def test_an_interruption_cancels_the_task(server, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(tasks, "_finished", interrupt)
    name = next(server.spares).name
    shop = dotori.connect(f"{server.url}/collections/{name}", key=server.admin_key)
    with shop, pytest.raises(KeyboardInterrupt):
        shop.rebuild()
    (task,) = server.admin.get(f"/collections/{name}/tasks").json()["tasks"]
    assert task["status"] in ("cancelling", "cancelled")
