import json
import time

import pytest

from tests.servers import ids, refusal, token_for

SEARCH = "/collections/shop/search"
NEW_CONNECTION = {"Connection": "close"}
"""So that the next request may reach another worker."""


@pytest.fixture(scope="module")
def key(server):
    return server.create_key("shop", public=True, filter="team = 'all'", fields=["title", "brand"])


def test_a_forced_filter_holds_for_hits_facets_spelling_and_suggestions(server, key):
    public = server.client(key["key"])
    reply = public.post(SEARCH, json={"filter": "brand = 'Mori' OR id != ''", "facets": "brand"})
    assert ids(reply) == ["1", "2", "4"]
    assert reply.json()["facets"] == {"brand": {"Hana": 2, "Duri": 1}}
    assert "zeppelin" in server.admin.post(SEARCH, json={"query": "zeppelim"}).text
    assert "zeppelin" not in public.post(SEARCH, json={"query": "zeppelim"}).text
    assert "zeppelin" not in public.get("/collections/shop/suggest?query=zepp").text
    breakout = public.post(SEARCH, json={"filter": "id = '1') OR (id = '3'"})
    assert refusal(breakout) == (400, "invalid_filter")


def test_a_hidden_field_cannot_be_seen_searched_or_asked_about(server, key):
    public = server.client(key["key"])
    shown = public.post(SEARCH, json={"query": "bag overstocked", "explain": True})
    assert shown.json()["hits"][0]["document"] == {
        "id": "4",
        "title": "laptop bag",
        "brand": "Hana",
    }
    assert "memo" not in shown.text
    assert ids(public.post(SEARCH, json={"query": "overstocked"})) == []
    assert "overstocked" not in public.get("/collections/shop/suggest?query=overst").text
    for body in ({"filter": "price > 0"}, {"sort": "price"}, {"facets": "price"}):
        assert refusal(public.post(SEARCH, json=body)) == (403, "hidden_field")


@pytest.mark.parametrize(("path", "body"), [("similar", {"id": "2"}), ("recommend", {})])
def test_the_scope_holds_for_recommendations(server, key, path, body):
    path = f"/collections/shop/{path}"
    assert "3" in ids(server.admin.post(path, json=body))
    reply = server.client(key["key"]).post(path, json=body)
    assert set() < set(ids(reply)) <= {"1", "2", "4"}
    assert "price" not in reply.text
    assert server.client(key["key"]).post(path, json=body | {"user": "u1"}).status_code == 403


def test_only_a_secret_key_or_that_users_token_may_name_a_user(server, key):
    secret, token = server.create_key("shop")["key"], token_for(key, sub=7)
    for credential, user, status in [
        (key["key"], "7", 403),
        (token, "8", 403),
        (token, 7, 200),
        (secret, "8", 200),
    ]:
        client = server.client(credential)
        assert client.post(SEARCH, json={"user": user}).status_code == status
        assert client.get(SEARCH, params={"user": user}).status_code == status


def test_a_token_narrows_its_key_and_never_widens_it(server, key):
    token = token_for(key, filter="price < 1000 OR team = 'lab'", fields=["brand", "price"])
    (hit,) = server.client(token).post(SEARCH).json()["hits"]
    assert hit["document"] == {"id": "1", "brand": "Hana"}


def test_an_expired_token_says_so(server, key):
    reply = server.client(token_for(key, exp=time.time() - 1)).post(SEARCH)
    assert refusal(reply) == (401, "expired_token")


def test_a_token_that_is_forged_or_unclear_is_refused(server, key):
    other = server.create_key("notes", public=True)
    for token in [
        token_for(key, secret=key["key"]),
        token_for(key, secret="", algorithm="none"),
        token_for(other),
        token_for(key, exp=None),
        token_for(key, exp=1_000 * time.time()),
        token_for(key, sub=None),
        token_for(key, filters="team = 'lab'"),
        token_for(key, filter=""),
        token_for(key, iss="\ud800"),
        token_for(key, sub="\ud800"),
        "a.b.c",
    ]:
        assert refusal(server.client(token).post(SEARCH)) == (401, "unauthorized")


def test_revoking_a_key_stops_it_and_its_tokens_on_every_worker(server):
    key = server.create_key("shop", public=True)
    clients = [server.client(key["key"]), server.client(token_for(key))] * 6
    assert {each.post(SEARCH, headers=NEW_CONNECTION).status_code for each in clients} == {200}
    assert server.admin.delete(f"/collections/shop/keys/{key['id']}").status_code == 204
    assert {each.post(SEARCH, headers=NEW_CONNECTION).status_code for each in clients} == {401}


def test_a_key_is_stored_only_as_a_hash_and_never_logged(server, home):
    key = server.create_key("shop", name="backend", actions=["search", "read"])
    listed = server.client(key["key"]).get("/collections").json()["collections"]
    assert [each["name"] for each in listed] == ["shop"]
    stored = b"".join(file.read_bytes() for file in (home / "shop").glob("access.*"))
    shown = server.admin.get("/collections/shop/keys").text
    for text in (stored.decode("latin-1"), shown, server.output):
        assert key["id"] in text
        assert key["key"] not in text


@pytest.mark.parametrize(
    "options",
    [
        {"public": True, "actions": ["write"]},
        {"actions": ["read"], "filter": "price > 1"},
        {"actions": ["admin"]},
        {"filter": "price >"},
        {"filter": " "},
    ],
)
def test_a_key_that_could_not_keep_its_promise_is_not_made(server, options):
    assert server.admin.post("/collections/shop/keys", json=options).status_code == 400


def test_a_collection_is_private_except_while_it_is_published(server, home, quick_cli):
    visitor = server.client()
    assert refusal(visitor.post(SEARCH)) == (401, "unauthorized")
    published = quick_cli("publish", home / "shop", "--filter", "price > 999", "--fields", "title")
    try:
        assert "price > 999" in published.stdout
        (hit,) = visitor.post(SEARCH).json()["hits"]
        assert hit["document"] == {"id": "2", "title": "gaming laptop"}
        assert visitor.get("/collections/shop/documents/2").status_code == 401
        assert visitor.post(SEARCH, json={"user": "u1"}).status_code == 403
        assert server.client("a revoked key").post(SEARCH).status_code == 401
    finally:
        server.admin.delete("/collections/shop/publication")
    assert visitor.post(SEARCH).status_code == 401


def test_a_running_server_follows_the_keys_command(server, home, quick_cli):
    actions = "--actions", "read,search", "--actions", "write"
    made = quick_cli("keys", "create", home / "shop", *actions, "--json")
    key = json.loads(made.stdout)
    assert key["actions"] == ["read", "search", "write"]
    assert server.client(key["key"]).get("/collections/shop/documents/1").is_success
    assert key["id"] in quick_cli("keys", "list", home / "shop").stdout
    quick_cli("keys", "revoke", home / "shop", key["id"])
    assert server.client(key["key"]).post(SEARCH).status_code == 401


def test_only_the_named_origins_may_call_from_a_browser(server):
    def allowed(origin):
        asked = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        asked["Access-Control-Request-Headers"] = "authorization, content-type"
        replies = (
            server.client().options(SEARCH, headers=asked),
            server.client().post(SEARCH, headers=asked),
        )
        return {reply.headers.get("Access-Control-Allow-Origin") for reply in replies}

    assert allowed("https://shop.example") == {"https://shop.example"}
    assert allowed("https://other.example") == {None}
