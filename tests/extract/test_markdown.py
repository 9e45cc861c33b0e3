import pytest

from dotori.extract import Link
from dotori.extract.markdown import extract_markdown

URL = "http://site.test/docs/a.md"


@pytest.mark.parametrize(
    "matter",
    [
        "---\ntitle: 'Oaks: a guide'\ndate: 2024-03-05\nlang: no\n---\n",
        "---\r\ntitle: 'Oaks: a guide'\r\ndate: 2024-03-05\r\nlang: no\r\n---\r\n",
        '+++\ntitle = "Oaks: a guide"\ndate = 2024-03-05\nlang = "no"\n+++\n',
    ],
)
def test_front_matter_gives_fields_and_is_not_text(matter):
    found = extract_markdown(matter + "Body", URL)
    assert (found.title, found.date, found.language) == ("Oaks: a guide", "2024-03-05", "no")
    assert found.text == "Body"


def test_what_only_looks_like_front_matter_stays():
    assert extract_markdown("---\nJust words\n\n---\nBody", URL).text == "Just words\nBody"


def test_headings_get_the_fragments_that_github_gives():
    found = extract_markdown(
        "# What's `new`?\n## 설치 방법\n## Use\n## Use\n## C++ & Go\n## Named {#own}\n"
        "```\n# not a heading\n```",
        URL,
    )
    fragments = [section.fragment for section in found.sections]
    assert fragments == ["whats-new", "설치-방법", "use", "use-1", "c--go", "own"]
    assert found.title == "What's new?"
    assert found.text.endswith("Named\n# not a heading")


def test_links_and_tables_lose_their_markup():
    found = extract_markdown("See [the *guide*][g].\n\na|b\n-|-\n1|2\n\n[g]: ../b.md#x", URL)
    assert found.text == "See the guide.\na\tb\n1\t2"
    assert found.links == [Link("http://site.test/b.md#x", "the guide")]
