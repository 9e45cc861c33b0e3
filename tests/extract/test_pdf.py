import pytest

from dotori.extract import extract_pdf
from dotori.model.errors import UnreadableFile

URL = "http://site.test/a.pdf"
PAGE = """{n} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Contents {n}0 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>
/Annots[<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(b.html)>>>>]>> endobj
{n}0 0 obj <</Length {length}>> stream\n{drawing}\nendstream endobj
"""


def pdf(*texts, info="", trailer=""):
    pages = ""
    for n, text in enumerate(texts, start=4):
        drawing = f"BT /F 12 Tf 20 200 Td ({text}) Tj ET"
        pages += PAGE.format(n=n, drawing=drawing, length=len(drawing))
    kids = " ".join(f"{n + 4} 0 R" for n in range(len(texts)))
    return (
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        f"2 0 obj <</Type/Pages/Kids[{kids}]/Count {len(texts)}>> endobj\n"
        f"3 0 obj <<{info}>> endobj\n{pages}trailer <</Root 1 0 R/Info 3 0 R{trailer}>>\n%%EOF"
    ).encode()


def test_each_page_with_text_is_a_section():
    found = extract_pdf(pdf("Oaks", "", "Acorns"), URL)
    assert found.text == "Oaks\nAcorns"
    assert [section[:2] for section in found.sections] == [(0, "page=1"), (5, "page=3")]
    assert found.links[0].url == "http://site.test/b.html"


def test_the_title_and_date_come_from_the_file():
    found = extract_pdf(
        pdf("Oaks", info="/Title(Trees)/CreationDate(D:20240305100000+09'00')"), URL
    )
    assert (found.title, found.date) == ("Trees", "2024-03-05T10:00:00+09:00")


def test_a_placeholder_title_gives_way_to_the_first_line():
    assert extract_pdf(pdf("Oaks", info="/Title(Microsoft Word - draft3)"), URL).title == "Oaks"


LOCK = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(pdf(""), "scanned"), (pdf("Oaks", trailer=LOCK), "encrypted"), (b"<html>", "not a PDF")],
    ids=["scanned", "encrypted", "other"],
)
def test_an_unreadable_pdf_names_the_cause(content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        extract_pdf(content, URL)
