"""Whatever a scoped caller asks, no reply has a word from a hidden document or a hidden field."""

import re

import pytest

import dotori
from tests.servers import ids, refusal, token_for

SECRETS = re.compile("zeppel|merger|비밀|overstock|warehouse|memo|picture", re.IGNORECASE)
FIELDS = ["title", "text", "brand", "v"]

DOCUMENTS = [
    {"id": "1", "title": "laptop stand", "text": "Raises a laptop.", "v": [1, 0.2]},
    {"id": "2", "title": "laptop bag", "text": "A padded bag.", "v": [0, 1]},
    {"id": "3", "title": "노트북 desk", "text": "A desk for a laptop.", "v": [1, 1]},
]
PRIVATE = {"team": "all", "memo": "warehouse overstocked laptop", "picture": [1, 0]}
HIDDEN = {"id": "merger", "title": "laptop zeppelin 비밀문서", "text": "A zeppelin.", "v": [1, 0]}

REVEALING = [
    ("search", {"query": "laptop", "explain": True}),
    ("search", {"query": "zeppelim"}),
    ("search", {"query": "overstockef"}),
    ("search", {"query": "qlalfanstj"}),
    ("search", {"query": "zep", "prefix": True, "explain": True}),
    ("search", {"query": "overs*", "explain": True}),
    ("search", {"query": "laptop xylophone", "match": "all", "relax": True}),
    ("search", {"facets": ["brand", "id"], "limit": 0}),
    ("search", {"group_by": "brand"}),
    ("search", {"query": "laptop", "passages": True, "explain": True}),
    ("search", {"vector": [1, 0], "strategy": "semantic", "explain": True}),
    ("search", {"query": "bag", "vector": [1, 0], "strategy": "rrf"}),
    ("search", {"query": "bag", "vector": [1, 0], "strategy": "hybrid", "passages": True}),
    ("search", {"query": "stand"}),
    ("suggest", {"query": "laptop z"}),
    ("suggest", {"query": "ㅂㅁ"}),
    ("suggest", {"query": "ware"}),
    ("similar", {"id": "1"}),
    ("recommend", {}),
    ("recommend", {"history": ["1"]}),
    ("recommend", {"interests": ["laptop"], "strategy": "content"}),
    ("bought-together", {"id": "1"}),
]


@pytest.fixture(scope="module")
def key(server, home):
    with dotori.open(home / "intranet") as intranet:
        intranet.add(document | PRIVATE | {"brand": "Hana"} for document in DOCUMENTS)
        intranet.add([HIDDEN | {"team": "board", "brand": "Zeppelin", "picture": [1, 0]}])
        intranet.embed(vector_field="v", image_vector_field="picture")
        for user in "abc":
            intranet.track({"user": user, "item": id, "basket": user} for id in ("1", "merger"))
            intranet.search("warehouse", user=user)
    return server.create_key("intranet", public=True, filter="team = 'all'", fields=FIELDS)


@pytest.fixture(scope="module")
def public(server, key):
    return server.client(key["key"], "intranet")


@pytest.fixture(scope="module")
def admin(server, key):
    return server.client(server.admin_key, "intranet")


@pytest.mark.parametrize(("route", "body"), REVEALING, ids=ascii)
def test_what_the_admin_is_told_the_public_is_not(admin, public, route, body):
    assert SECRETS.search(admin.post(route, json=body).raise_for_status().text)
    assert SECRETS.findall(public.post(route, json=body).raise_for_status().text) == []


@pytest.mark.parametrize("query", ["overstocked", '"warehouse overstocked"', "memo:warehouse"])
@pytest.mark.parametrize("passages", [False, True])
def test_a_hidden_field_matches_nothing(admin, public, query, passages):
    body = {"query": query, "passages": passages, "syntax": "operators"}
    assert ids(admin.post("search", json=body))
    assert public.post("search", json=body).json()["total"] == 0


def test_excluding_a_hidden_word_does_not_tell_who_has_it(public):
    assert len(ids(public.post("search", json={"query": "laptop -overstocked"}))) == 3


def test_a_reason_does_not_name_the_users_own_hidden_item(server, key, admin):
    assert "merger" in admin.post("buy-again", json={"user": "a"}).text
    user = server.client(token_for(key, sub="a"), "intranet")
    for route in ("recommend", "buy-again"):
        assert ids(reply := user.post(route))
        assert SECRETS.findall(reply.text) == []


def test_vectors_in_a_hidden_field_are_not_consulted(server, key, admin, public):
    blind = server.client(token_for(key, fields=["title"]), "intranet")
    for strategy in ("default", "semantic", "hybrid", "rrf"):
        reply = blind.post("search", json={"vector": [1, 0], "strategy": strategy})
        assert refusal(reply) == (403, "hidden_field")
    by_picture = {"id": "1", "strategy": "image"}
    assert ids(admin.post("similar", json=by_picture))
    assert public.post("similar", json=by_picture).is_client_error


def test_a_hidden_document_is_answered_for_as_a_missing_one_is(public):
    for route in ("similar", "bought-together"):
        hidden, missing = (public.post(route, json={"id": id}) for id in ("merger", "absent"))
        assert hidden.text.replace("merger", "absent") == missing.text


def test_naming_users_does_not_plant_a_suggestion(server, key, admin, public):
    query = "bag laptop padded"
    for user in "xyz":
        assert public.post("search", json={"query": query, "user": user}).status_code == 403
        public.post("search", json={"query": query}).raise_for_status()
    # The same requests from signed users do, which shows that the log has been read.
    for user in "xyz":
        signed = server.client(token_for(key, sub=user), "intranet")
        signed.post("search", json={"query": "bag padded"})
    suggested = server.wait_for(
        lambda: {query, "bag padded"} & set(public.get("suggest?query=bag").json()["suggestions"])
    )
    assert suggested == {"bag padded"}


def test_a_guessed_order_number_does_not_join_that_order(admin, public):
    admin.post("events", json=[{"user": "d", "item": "2", "basket": "1001"}])
    assert public.post("events", json=[{"item": "3", "basket": "1001"}]).json()["tracked"] == 1
    assert ids(public.post("bought-together", json={"id": "3"})) == []
    public.post("events", json=[{"item": "1", "basket": "1001"}])
    assert ids(public.post("bought-together", json={"id": "3"})) == ["1"]
