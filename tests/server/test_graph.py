import pytest

import dotori
from tests.servers import refusal

LINKS = {"home": ["a", "b", "gone"], "a": ["home"], "b": ["home", "c", "c"], "c": ["a"], "lone": []}


@pytest.fixture
def site(notes):
    pages = [{"id": id, "title": id.upper(), "links": links} for id, links in LINKS.items()]
    notes.post("/documents", json=pages).raise_for_status()
    return notes


def drawn(graph):
    ids = [page["id"] for page in graph["pages"]]
    return {(ids[source], ids[target]) for source, target in graph["links"]}


def test_the_pages_come_by_pagerank_with_the_links_among_them(site):
    edges = {(id, target) for id, links in LINKS.items() for target in links if target in LINKS}
    whole = dotori.Graph.from_edges(*map(list, zip(*edges, strict=True)))
    ranks = dict(zip(whole.nodes, whole.pagerank(), strict=True))

    graph = site.get("/graph").json()

    assert {page["id"]: page["pagerank"] for page in graph["pages"]} == pytest.approx(ranks)
    assert graph["pages"][0].items() >= {"title": "HOME", "incoming": 2, "outgoing": 2}.items()
    assert (drawn(graph), graph["total_pages"], graph["total_links"]) == (edges, 4, 6)
    assert drawn(site.get("/graph?limit=2").json()) == {("home", "a"), ("a", "home")}
    assert drawn(site.get("/graph?around=c").json()) == {("b", "c"), ("c", "a")}


def test_a_page_with_no_links_has_no_neighbours_and_a_deleted_one_is_not_found(site):
    assert site.get("/graph?around=lone").json()["pages"] == []
    site.delete("/documents/c")
    assert refusal(site.get("/graph?around=c")) == (404, "not_found")
