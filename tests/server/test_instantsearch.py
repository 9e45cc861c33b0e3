"""Algolia's shapes, beyond what the widgets of tests/pages/test_instantsearch.py send."""

import pytest

from tests.servers import refusal

LONG = " ".join(f"w{n}" for n in range(100))
ITEMS = [
    {"id": "1", "title": "Oak <b>", "tags": ["red oak", "elm"], "maker": {"name": "Oak & Co"}},
    {"id": "2", "text": LONG.replace("w50", "oak"), "n": -5, "new": True, "_tags": ["a", "b"]},
    {"id": "3", "n": 2.5, "new": False, "at": "2024-03-01T09:30", "code": "a:b", "_tags": ["a"]},
]


@pytest.fixture
def ask(notes):
    notes.post("documents", json=ITEMS)

    def ask(**params):
        search = {"indexName": "notes", "params": params}
        reply = notes.post("instantsearch/queries", json={"requests": [search]})
        return reply.json()["results"][0] if reply.is_success else refusal(reply)

    return ask


def test_each_kind_of_filter(ask):
    expected = [
        ({"facetFilters": [["n:\\-5", "n:2.5"], "new:true"]}, "2"),
        ({"facetFilters": ["new:-false", []]}, "12"),
        ({"facetFilters": "code:a:b"}, "3"),
        ({"numericFilters": ["n>=-5", ["n!=-5", "n>9"]]}, "3"),
        ({"numericFilters": ["n:-9 TO 0"]}, "2"),
        ({"filters": "NOT code:None"}, "123"),
        ({"tagFilters": "a,-b"}, "3"),
        ({"filters": "n:-9 TO 0 OR (tags:'red oak' AND NOT maker.name:\"x\")"}, "12"),
        ({"filters": "code:a:b AND code = 'a:b' AND at >= 2024-03-01T09:00"}, "3"),
        ({"filters": "new:true OR new:false", "facetFilters": ["n:2.5"]}, "3"),
    ]
    for params, ids in expected:
        assert [hit["objectID"] for hit in ask(**params)["hits"]] == list(ids), params


def test_what_cannot_be_answered_is_refused(ask):
    assert ask(facetFilters=["brand"]) == ask(numericFilters=["n>a"]) == (400, "invalid_filter")
    assert ask(aroundLatLng="37,127") == ask(indexName="notes_price") == (400, "invalid_request")
    assert ask(ruleContexts=["x"], aroundLatLngViaIP=False)["nbHits"] == 3


def test_lists_and_objects_are_highlighted_in_their_own_shape(ask):
    hit = ask(query="oak", filters="id:1", attributesToRetrieve=["maker.name"])["hits"][0]
    marked = hit["_highlightResult"]
    assert (hit["maker"], "title" in hit) == (ITEMS[0]["maker"], False)
    assert marked["title"]["value"] == "<em>Oak</em> &lt;b&gt;"
    assert marked["maker"]["name"]["matchedWords"] == ["oak"]
    assert [(tag["value"], tag["matchLevel"]) for tag in marked["tags"]] == [
        ("red <em>oak</em>", "full"),
        ("elm", "none"),
    ]


def test_a_snippet_has_as_many_words_as_were_asked_for(ask):
    def snippet(query):
        (hit,) = ask(query=query, filters="id:2", attributesToSnippet=["text:4"])["hits"]
        return hit["_snippetResult"]["text"]["value"]

    assert snippet("oak") == "… w49 <em>oak</em> w51 w52 …"
    assert snippet("w99") == "… w96 w97 w98 <em>w99</em>"
    assert snippet("") == "w0 w1 w2 w3 …"


def test_stats_cover_the_values_that_a_facet_leaves_out(ask):
    reply = ask(facets=["n", "new", "absent"], maxValuesPerFacet=1, hitsPerPage=2)
    assert reply["facets"] == {"n": {"-5": 1}, "new": {"false": 1}}
    assert reply["facets_stats"] == {"n": {"min": -5, "max": 2.5, "avg": -1.25, "sum": -2.5}}
    assert reply["nbPages"] == 2


def test_a_star_asks_for_the_search_pages_facets(server):
    body = {"requests": [{"indexName": "shop", "params": "query=lap&facets=%5B%22*%22%5D"}]}
    reply = server.admin.post("/collections/shop/instantsearch/queries", json=body)
    (result,) = reply.json()["results"]
    assert result["facets"]["price"] == {"1": 1, "990": 1, "2400": 1}
    assert "price" in result["renderingContent"]["facetOrdering"]["facets"]["order"]


def test_a_public_key_keeps_its_scope_and_cannot_name_a_user(server):
    key = server.create_key("shop", public=True, filter="team = all", fields=["title"])
    public = server.client(key["key"], "shop")

    def ask(**params):
        body = {"requests": [{"indexName": "shop", "userToken": "victim", **params}]}
        return public.post("instantsearch/queries", json=body)

    reply = ask(query="laptop", filters="id EXISTS) OR (id EXISTS", facets=["*"])
    assert reply.json()["results"][0]["nbHits"] == 3
    assert not {"Hana", "overstocked", "zeppelin"} & set(reply.text.replace('"', " ").split())
    assert refusal(ask(type="facet", facet="brand")) == (403, "hidden_field")
    assert refusal(ask(hitsPerPage=251)) == (400, "limit_exceeded")
    many = {"requests": [{"indexName": "shop", "hitsPerPage": 200}] * 3}
    assert refusal(public.post("instantsearch/queries", json=many)) == (400, "limit_exceeded")


def test_a_backends_purchase_becomes_an_event_for_each_line(ask, notes):
    order = {"eventType": "conversion", "eventSubtype": "purchase", "objectIDs": ["1", "2"]}
    order |= {"userToken": "anonymous", "authenticatedUserToken": "buyer", "timestamp": 1.7e12}
    order["objectData"] = [{"price": "9.5", "quantity": 2, "queryID": "q"}]
    drawn = {"eventType": "view", "eventName": "Hits Viewed", "objectIDs": ["3"]}
    body = {"events": [order, drawn, {"eventType": "click", "filters": ["n:1"]}]}
    assert notes.post("instantsearch/events", json=body).json()["tracked"] == 2
    assert notes.post("instantsearch/events", json=body).json()["duplicates"] == 2
    first, second = notes.get("users/buyer").json()["events"]
    assert (first["type"], first["value"], first["request_id"]) == ("purchase", 19, "q")
    assert (second["timestamp"], second["basket"]) == (1.7e9, first["basket"])
