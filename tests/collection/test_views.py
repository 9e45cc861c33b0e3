import json

import pytest

from dotori import DotoriError

DOCUMENTS = [
    {
        "id": "open",
        "title": "acorn report",
        "team": "red",
        "memo": "zeppelin acorn",
        "url": "https://example.com/zeppelin",
        "people": [{"name": "Mina", "pay": 777}, {"pay": 777}],
    },
    {"id": "closed", "title": "acorn zeppelin", "team": "blue", "people": [{"name": "Zeppo"}]},
]


@pytest.fixture
def view(collection):
    collection.add(DOCUMENTS)
    return collection.view(filter="team = red", fields=["title", "people.name"])


def test_a_hit_shows_only_the_visible_fields(view):
    (hit,) = view.search("acorn")
    assert hit.document == {"id": "open", "title": "acorn report", "people": [{"name": "Mina"}]}
    assert (list(hit.highlights), hit.url) == (["title"], None)
    assert view.fields == ["id", "people.name", "title"]


@pytest.mark.parametrize("query", ["", "acorn", "acorn ze*", "acorn zeppelim", "NOT nothing"])
def test_no_part_of_a_reply_tells_of_what_is_hidden(view, query):
    reply = view.search(query, facets=["title", "people.name", "id"], explain=True).to_dict()
    assert reply["total"] == 1
    shown = json.dumps(reply).lower()
    assert [word for word in ("zeppelin", "zeppo", "closed", "memo", '"pay') if word in shown] == []


@pytest.mark.parametrize("query", ["zeppelin", "memo:zeppelin", "zep*", '"zeppelin acorn"'])
def test_a_hidden_field_can_neither_find_nor_exclude(view, query):
    assert view.search(query).total == 0
    assert view.search(f"report -{query}").total == 1


@pytest.mark.parametrize(
    "options",
    [
        {"filter": "memo EXISTS"},
        {"filter": "title EXISTS AND NOT (people.pay > 5)"},
        {"filter": "no_such_field = 1"},
        {"sort": "people.pay:desc"},
        {"facets": ["team"]},
        {"ranges": {"people.pay": [5]}},
        {"group_by": "team"},
    ],
)
def test_options_cannot_read_a_hidden_field(view, options):
    with pytest.raises(DotoriError) as raised:
        view.search(**options)
    assert raised.value.code == "hidden_field"


def test_no_filter_widens_the_forced_one(view):
    assert [hit.id for hit in view.search(filter="id = open OR id = closed")] == ["open"]
    with pytest.raises(DotoriError):
        view.search(filter="id = open) OR (id = closed")


def test_a_view_of_a_view_can_only_narrow(view):
    inner = view.view(filter="title EXISTS", fields=["people", "memo"])
    assert [hit.document for hit in inner.search()] == [
        {"id": "open", "people": [{"name": "Mina"}]}
    ]


def test_a_view_follows_writes(view, collection):
    collection.update([{"id": "open", "team": "blue"}, {"id": "closed", "team": "red"}])
    assert [hit.id for hit in view.search()] == ["closed"]
