from selectolax.lexbor import LexborHTMLParser

MARKUP = "<img src=x onerror=alert(1)>"


def shown(results):
    return LexborHTMLParser(results._repr_html_())


def test_a_notebook_shows_hits_with_their_highlights_and_facets(collection):
    page = {"title": "Oak trees", "text": "An oak drops acorns.", "url": "https://oak.example/"}
    collection.add([{"id": "a", "kind": "tree", **page}, {"id": "b", "text": "Pine"}])
    html = shown(collection.search("acorsn", facets=["kind"], explain=True))
    assert [node.text() for node in html.css("p")] == [
        "1 of 1 · corrected to acorns",
        "kind: tree (1)",
    ]
    assert html.css_first("td a").attributes["href"] == page["url"]
    assert html.css_first("td mark").text() == "acorns"
    assert "bm25f" in html.css_first("details").text()
    assert shown(collection.search("zzzzzz")).text() == "0 of 0"


def test_a_notebook_shows_text_as_text(collection):
    fields = {"id": MARKUP, "title": MARKUP, MARKUP: MARKUP, "url": "javascript:alert(1)"}
    collection.add([fields])
    collection.track([{"item": MARKUP}])
    for results in (collection.search("alert", facets=[MARKUP]), collection.recommend()):
        assert shown(results).css("img, a") == []
        assert shown(results).css_first("td b").text() == MARKUP
