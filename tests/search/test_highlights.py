import html
import re
import unicodedata

import pytest


@pytest.fixture
def hit(collection):
    def run(query, **fields):
        collection.add([{"id": "a", **fields}])
        return collection.search(query, strategy="bm25").hits[0]

    return run


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("run", "[Running] and [runs]"),
        ("oak", "¼ ﬁne İzmir ㎏ 🌳 Straße [oak]"),
        ("fine", "a [ﬁne] day"),
        ("usb", "새 [ＵＳＢ]를 샀다"),
        ("hyphen", "a [hy\u00adphen] here"),
        ("cafe 회의", unicodedata.normalize("NFD", "é [café] 주간 [회의]를")),
        ("다람쥐", "[다람쥐]가 뛴다"),
        ("xk250", "Filter ([XK-250])"),
        ("http", "parse[Http]Header"),
        ("天気", "東京の[天気]予報"),
        ('"red oak"', "red elm, [red] [oak], old oak"),
        ("oak OR NOT elm", "[oak] and elm"),
        ("aco*", "[Acorns] and [acoustics]"),
        ("script", "<[script]>alert('x')</[script]> & <mark>\"&amp;"),
    ],
)
def test_marks_fall_on_the_text_as_it_was_written(hit, query, marked):
    expected = html.escape(marked).replace("[", "<mark>").replace("]", "</mark>")
    assert hit(query, text=re.sub(r"[\[\]]", "", marked)).highlights == {"text": expected}


def test_only_the_fields_that_matched_are_highlighted(hit):
    fields = {"title": "elm", "url": "/oak", "tags": ["fir", "old oak"], "maker": {"name": "Oak"}}
    expected = {"tags": "old <mark>oak</mark>", "maker.name": "<mark>Oak</mark>"}
    assert hit("oak maker.name:elm", **fields).highlights == expected


def test_a_long_text_shows_the_passage_with_most_of_the_query(hit):
    filler = "Nothing <b>happens</b> here. " * 40
    text = f"Oak, oak, oak. {filler}Then an acorn fell from the oak. {filler}"
    snippet = hit("oak acorn", text=text).highlights["text"]
    assert "an <mark>acorn</mark> fell from the <mark>oak</mark>." in snippet
    plain = html.unescape(re.sub("</?mark>", "", snippet))
    assert plain.startswith("… ") and plain.endswith(" …") and "<b>" not in snippet
    assert f" {plain[2:-2]} " in text and len(plain) <= 244


def test_a_hit_links_to_the_section_that_matched(hit):
    sections = [{"start": 0, "fragment": "top"}, {"start": 4, "fragment": "참 나무"}]
    found = hit("oak", url="/trees", text="elm oak", _sections=sections)
    assert found.url == "/trees#%EC%B0%B8%20%EB%82%98%EB%AC%B4"


def test_the_lines_with_the_whole_identifier_come_first(hit):
    text = "retry()\n\nMAX_RETRY = 3\nlimit = max(1, 2)\r\nprint(MAX_RETRY)\n"
    assert hit("max_retry", type="code", text=text).lines == [3, 5, 1, 4]
