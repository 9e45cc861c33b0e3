from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from dotori.vectors.passages import BYTES_PER_TOKEN, MAX_PASSAGES, split


def split_all(document, tokens=32):
    return split(document, "title", lambda field: field != "id", tokens)


pieces = st.sampled_from(["word", "노트북", "😀", " ", " ", ". ", "\n", "。", "x" * 90, " " * 200])


@given(st.lists(pieces, max_size=300).map("".join), st.integers(16, 64))
def test_passages_cover_the_text_and_fit_the_model(text, tokens):
    text = f"start {text}"
    spans = split_all({"id": "1", "text": text}, tokens).spans
    covered = {place for span in spans for place in range(span.start, span.end)}
    assert all(place in covered for place, letter in enumerate(text) if not letter.isspace())
    for span in spans:
        assert span.text == text[span.start : span.end]
        assert len(span.text.encode()) <= tokens * BYTES_PER_TOKEN


def test_passages_overlap_and_end_with_sentences():
    text = " ".join(f"This is sentence {number}." for number in range(60))
    spans = split_all({"text": text}, tokens=64).spans
    assert len(spans) > 3
    assert all(span.text.startswith("This") and span.text.endswith(".") for span in spans)
    assert all(later.start < earlier.end for earlier, later in pairwise(spans))


def test_a_product_is_one_passage_with_its_details_and_no_numbers():
    product = {
        "id": "A-1",
        "title": "Oak table",
        "brand": "Hana",
        "about": "Seats six people.",
        "price": 990,
        "added": "2024-05-01T10:00:00Z",
        "photo": "https://example.com/a.jpg",
    }
    assert split_all(product).texts() == ["Oak table\nSeats six people.\nHana"]


def test_a_title_alone_is_a_passage():
    assert split_all({"id": "1", "title": "Oak table"}).texts() == ["Oak table"]
    assert split_all({"id": "1", "price": 3}).texts() == []


def test_a_passage_stays_in_its_section_and_is_read_with_its_heading():
    sections = [{"start": 7, "heading": "Care", "fragment": "care"}, {"start": "bad"}, 3]
    manual = split_all({"title": "Table", "text": "Intro.\nWipe it dry.", "_sections": sections})
    assert manual.texts() == ["Table\nIntro.", "Table\nCare\nWipe it dry."]
    assert [(span.start, span.fragment) for span in manual.spans] == [(0, ""), (7, "care")]


def test_a_huge_document_has_a_bounded_number_of_passages():
    assert len(split_all({"text": "many words " * 50_000}).spans) == MAX_PASSAGES
