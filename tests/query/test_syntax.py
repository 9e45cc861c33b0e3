import pytest
from hypothesis import given
from hypothesis import strategies as st

import dotori

DOCUMENTS = [
    {"id": "a", "title": "red apple", "text": "a sweet fruit from Portland OR"},
    {"id": "b", "title": "green apple pie", "text": "baked with red sugar"},
    {"id": "c", "title": "red wine", "text": "running print(x) at 10:30", "maker": {"name": "Oak"}},
    {"id": "d", "title": "사과나무를 심는다", "text": "rm --force wi-fi", "tags": ["big", "tree"]},
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with dotori.open(tmp_path_factory.mktemp("syntax")) as collection:
        collection.add(DOCUMENTS)
        yield collection


def matching(shop, query, **options):
    return "".join(sorted(hit.id for hit in shop.search(query, strategy="bm25", **options)))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("apple wine", "abc"),
        ("red AND apple", "ab"),
        ("pie and wine", "bc"),
        ("wine OR red AND pie", "bc"),
        ("(wine OR red) AND pie", "b"),
        ("red NOT apple", "c"),
        ("red -apple", "c"),
        ("red -(pie wine)", "a"),
        ('red -"apple pie"', "ac"),
        ("-apple", "cd"),
        ("+apple wine", "ab"),
        ('"red apple"', "a"),
        ("“red apples”", "a"),
        ('"apple red"', ""),
        ('"pie baked"', ""),
        ('"big tree"', ""),
        ('"사과 나무"', "d"),
        ("title:red", "ac"),
        ("red -title:red", "b"),
        ('text:"red sugar"', "b"),
        ("title:(sugar OR wine)", "c"),
        ("maker.name:oak", "c"),
        ("app*", "ab"),
        ("runni*", "c"),
        ("title:su*", ""),
        ("사*", "d"),
        ("", "abcd"),
        ("*", "abcd"),
        ("?!", ""),
    ],
)
def test_an_operator_means_what_it_says(shop, query, expected):
    assert matching(shop, query) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"wine', "c"),
        ("(wine", "c"),
        ("wine) pie", "bc"),
        ("wine AND", "c"),
        ("OR", "a"),
        ("wine - pie", "bc"),
        ("--force", "d"),
        ("wi-fi", "d"),
        ("print(x)", "c"),
        ("10:30", "c"),
        ("note:wine", "c"),
        ("(" * 3_000 + "wine", "c"),
    ],
)
def test_what_does_not_parse_is_searched_as_words(shop, query, expected):
    assert matching(shop, query) == expected


def test_plain_syntax_has_no_operators(shop):
    assert matching(shop, '"pie apple" -wine', syntax="plain") == "abc"


def test_a_field_sort_needs_every_word_unless_told_otherwise(shop):
    assert matching(shop, "red apple", sort="id") == "ab"
    assert matching(shop, "red apple", sort="id", match="any") == "abc"


SCRAPS = [
    *' "()*:+-',
    " AND ",
    " OR ",
    " NOT ",
    "title:",
    "red",
    "the",
    "사과",
    "를",
    "ㄱ",
    "東",
    "½",
]


@given(
    st.text() | st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join),
    st.sampled_from(["default", "bm25", "tfidf"]),
    st.sampled_from(["any", "all"]),
)
def test_any_text_is_a_query(shop, query, strategy, match):
    reply = shop.search(query, strategy=strategy, match=match, explain=True).to_dict()
    assert reply["total"] == len(reply["hits"])
    for hit in reply["hits"]:
        assert hit["explanation"]["value"] == pytest.approx(hit["score"])
