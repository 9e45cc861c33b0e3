import pytest

import dotori

FILLER = "Nothing of note happens here, as everyone would agree. " * 40
PARTS = {
    "Setup": FILLER,
    "Reset": f"{FILLER}To reset the router, hold its button. ",
    "Moving": "A car.",
}


@pytest.fixture
def manuals(collection):
    text, sections = "", []
    for heading, body in PARTS.items():
        sections.append({"start": len(text), "heading": heading, "fragment": heading.lower()})
        text += f"{body}\n"
    manual = {
        "title": "Manual",
        "url": "https://example.com/m",
        "text": text,
        "_sections": sections,
    }
    note = {
        "id": "note",
        "notes": ["공유기를 껐다 켠다.", "The router is grey."],
        "secret": "reset " * 40,
    }
    collection.add([{"id": "manual", **manual}, note])
    return collection


@pytest.mark.parametrize("with_vectors", [False, True])
def test_a_passage_has_its_source_section_and_offsets(manuals, words, with_vectors):
    if with_vectors:
        manuals.embed(function=words)
    hit = manuals.search("hold -button to reset the router?", passages=True).hits[0]
    passage = hit.passage
    assert (hit.id, hit.url, passage.section) == ("manual", "https://example.com/m#reset", "Reset")
    assert hit.document[passage.field][passage.start : passage.end] == passage.text
    assert passage.text.endswith("hold its button.")
    assert "<mark>button</mark>" in hit.highlights["text"]
    assert hit.to_dict()["passage"]["text"] == passage.text


def test_meaning_finds_a_passage_with_no_word_of_the_query(manuals, words):
    manuals.embed(function=words)
    assert [hit.passage.text for hit in manuals.search("automobile", passages=True)] == ["A car."]


def test_passages_page_and_add_up(manuals):
    whole = manuals.search("router note", passages=True, limit=99, explain=True, facets=["id"])
    pages = [
        manuals.search("router note", passages=True, limit=2, offset=n) for n in range(0, 12, 2)
    ]
    assert [hit.passage for page in pages for hit in page] == [hit.passage for hit in whole]
    assert whole.total == len(whole.hits) > 4
    assert whole.facets == {"id": {"manual": 1, "note": 1}}
    assert [hit.explanation.value for hit in whole] == sorted(
        (h.score for h in whole), reverse=True
    )


def test_a_hidden_field_gives_no_passage(manuals):
    found = manuals.view(fields=["notes"]).search("reset 공유기", passages=True)
    assert [hit.passage.text for hit in found] == ["공유기를 껐다 켠다.\nThe router is grey."]


def test_passages_cannot_be_sorted(manuals):
    with pytest.raises(dotori.DotoriError, match="Leave out sort"):
        manuals.search("router", passages=True, sort="title:asc")
