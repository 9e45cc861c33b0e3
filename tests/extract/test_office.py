import io
import zipfile

import pytest

from dotori.extract import Link
from dotori.extract.office import extract_docx, extract_hwpx, extract_pptx
from dotori.extract.office.package import COMPOUND_FILE, MAX_XML_BYTES
from dotori.model.errors import UnreadableFile

URL = "http://site.test/a"


def package(parts, prologue=""):
    """Zip the parts, each inside a root element that declares the namespaces."""
    with zipfile.ZipFile(
        buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as file:
        for name, body in parts.items():
            xml = f'{prologue}<root xmlns="urn:a" xmlns:w="urn:w" xmlns:r="urn:r">{body}</root>'
            file.writestr(name, xml)
    return buffer.getvalue()


def relationship(id, kind, target):
    mode = "External" if kind == "hyperlink" else "Internal"
    return f'<Relationship Id="{id}" Type="x/{kind}" Target="{target}" TargetMode="{mode}"/>'


def paragraph(text):
    return f"<p><r><t>{text}</t></r></p>"


def test_word_text_has_its_headings_tables_notes_and_links_and_no_deleted_words():
    parts = {
        "_rels/.rels": relationship(1, "officeDocument", "/word/document.xml"),
        "word/_rels/document.xml.rels": relationship(1, "styles", "styles.xml")
        + relationship(2, "footnotes", "notes.xml")
        + relationship(3, "hyperlink", "b.pdf"),
        "word/styles.xml": '<style w:styleId="1"><name w:val="heading 1"/></style>',
        "word/notes.xml": paragraph("Note"),
        "word/document.xml": '<p><pPr><pStyle w:val="1"/></pPr><r><t>휴가 규정</t></r></p>'
        "<p><r><t>Ac</t></r><del><r><delText>x</delText></r></del><r><t>orn</t><tab/></r>"
        '<hyperlink r:id="3"><r><t>form</t></r></hyperlink></p>'
        f"<tbl><tr><tc>{paragraph('Cell')}</tc></tr></tbl>"
        f"<p><Choice>{paragraph('Box')}</Choice><Fallback>{paragraph('Box')}</Fallback></p>",
    }
    found = extract_docx(package(parts), URL)
    assert found.text == "휴가 규정\nAcorn\tform\nCell\nBox\nNote"
    assert (found.title, found.headings) == ("휴가 규정", ["휴가 규정"])
    assert found.links == [Link("http://site.test/b.pdf", "form")]


def test_slides_come_in_the_order_of_the_show_with_their_notes():
    parts = {
        "_rels/.rels": relationship(1, "officeDocument", "ppt/show.xml"),
        "ppt/show.xml": '<sldIdLst><sldId id="9" r:id="2"/><sldId id="8" r:id="1"/></sldIdLst>',
        "ppt/_rels/show.xml.rels": relationship(1, "slide", "s/1.xml")
        + relationship(2, "slide", "s/2.xml"),
        "ppt/s/1.xml": paragraph("Last"),
        "ppt/s/2.xml": f'<sp><ph type="title"/>{paragraph("Plan")}</sp>',
        "ppt/s/_rels/2.xml.rels": relationship(1, "notesSlide", "../n.xml"),
        "ppt/n.xml": paragraph("Smile"),
    }
    found = extract_pptx(package(parts), URL)
    assert (found.title, found.text) == ("Plan", "Plan\nSmile\nLast")
    assert found.sections == [(0, "slide=1", "Plan"), (11, "slide=2", "")]


def test_hangul_sections_come_in_numeric_order_with_their_tables():
    parts = {
        "Contents/content.hpf": '<title/><meta name="ModifiedDate">2024-03-05</meta>',
        "Contents/header.xml": '<style id="2" name="개요 1"/>',
        "Contents/section10.xml": f"<p><run><tbl>{paragraph('칸')}</tbl></run></p>",
        "Contents/section2.xml": '<p styleIDRef="2"><run><t>공고<lineBreak/>안내</t></run></p>',
    }
    found = extract_hwpx(package(parts), URL)
    assert (found.title, found.modified, found.text) == ("공고", "2024-03-05", "공고\n안내\n칸")
    assert found.headings == ["공고 안내"]


@pytest.mark.parametrize("extract", [extract_docx, extract_hwpx, extract_pptx])
def test_other_content_is_refused_with_the_cause(extract):
    for content in (b"", b"text", package({"other.xml": ""})):
        with pytest.raises(UnreadableFile, match="damaged"):
            extract(content, URL)
    with pytest.raises(UnreadableFile, match="encrypted"):
        extract(COMPOUND_FILE, URL)


def test_a_package_cannot_expand_past_the_limit():
    with pytest.raises(UnreadableFile, match="more than 64 MB"):
        extract_hwpx(package({"Contents/content.hpf": " " * MAX_XML_BYTES}), URL)
    entities = '<!DOCTYPE root [<!ENTITY a "aaaa">]>'
    with pytest.raises(UnreadableFile, match="damaged"):
        extract_hwpx(package({"Contents/content.hpf": "&a;"}, entities), URL)
