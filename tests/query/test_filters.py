import pytest
from hypothesis import given
from hypothesis import strategies as st

import dotori
from dotori import DotoriError

NANOSECONDS = 1_700_000_000_000_000_000

DOCUMENTS = [
    {"id": "a", "n": 7, "v": "1.1", "at": "2024-03-01", "s": "it's", "big": NANOSECONDS + 1},
    {"id": "b", "n": "7", "v": "1.10", "at": "2024-03-01T23:30:00Z", "s": "OR", "big": NANOSECONDS},
    {"id": "c", "n": "007", "v": 1.1, "at": "2024-03-02T08:00:00+09:00", "s": "Seoul", "big": 5},
    {"id": "d", "n": True, "v": None, "at": "2024-03-02", "s": "한글", "order": 1, "판매 가격": 9},
    {"id": "e", "n": [1, 20], "v": [], "at": "soon", "s": "", "notes": {"in": "1E5"}},
]


@pytest.fixture(scope="module")
def passing(tmp_path_factory, on_either_index):
    folder = tmp_path_factory.mktemp("filters")
    with on_either_index(folder), dotori.open(folder) as collection:
        collection.add(DOCUMENTS)
        yield lambda filter: "".join(hit.id for hit in collection.search(filter=filter))


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ("n = 7", "ab"),
        ("n == '7'", "ab"),
        ("n = 007", "c"),
        ("n = true", "d"),
        ("n = 1", "e"),
        ("n != 7", "cde"),
        ("n <> 20", "abcd"),
        ("n > 6.5", "abe"),
        ("n < 2e0", "e"),
        ("n BETWEEN 2 AND 19", "ab"),
        ("n >= 2 AND n <= 19", "abe"),
        ("n 1 TO 6", "e"),
        ("n IN (1, '007',)", "ce"),
        ("n IN []", ""),
        ("n not in [7, true]", "ce"),
        ("v = '1.1'", "ac"),
        ("v = '1.10'", "b"),
        ("v = 1.1", "abc"),
        ("v EXISTS", "abc"),
        ("v IS NULL", "de"),
        ("s IS NOT NULL", "abcde"),
        ("at = 2024-03-01", "abc"),
        ("at <= 2024-03-01", "abc"),
        ("at > 2024-03-01", "d"),
        ("at < '2024-03-01 23:15'", "ac"),
        ("at = 2024-03-01T23:00:00Z", "c"),
        (f"big = {NANOSECONDS + 1}", "a"),
        (f"big > {NANOSECONDS}", "a"),
        (f"big <= {NANOSECONDS}", "bc"),
        ("big > 6", "ab"),
        ("s = 'it''s'", "a"),
        (r"s = 'it\'s'", "a"),
        ('s = "it\'s"', "a"),
        ("s = OR OR s = Seoul", "bc"),
        ("s = seoul", ""),
        ("s = ''", "e"),
        ("s = '\u1112\u1161\u11ab\u1100\u1173\u11af'", "d"),
        ("s BETWEEN 'j' AND 'T'", "bc"),
        ("order = 1", "d"),
        ("notes.in = 1E5", "e"),
        ("`판매 가격` < 10", "d"),
        ("id IN [a, 'e']", "ae"),
        ("nowhere = 1", ""),
        ("nowhere != 1", "abcde"),
        ("id = a OR id = b AND id = c", "a"),
        ("NOT(id = a)AND(n = 7)", "b"),
        ("NOT NOT id = a", "a"),
        ("  ", "abcde"),
    ],
)
def test_a_filter_admits(passing, filter, expected):
    assert passing(filter) == expected


@pytest.mark.parametrize(
    ("marked", "advice"),
    [
        ("n = ^", "A value should"),
        ("n = 1 AND^", "A field name should"),
        ("n^", "followed by ="),
        ("(n = 1^", "never closed"),
        ("n = 1^)", "closes nothing"),
        ("s = ^'open", "quote is never closed"),
        ("s = ^‘curly’", "straight"),
        ("n = 1 ^&& n = 2", "Use AND"),
        ("s = New ^York", "Quote a value"),
        ("n = 1 ^order = 2", "AND or OR"),
        ("n = 1 ^android = 2", "AND or OR"),
        ("n IN ^1", r"\[ should"),
        ("n IN [1 ^2]", "A comma"),
        ("n BETWEEN 1 ^3", "AND should"),
        ("n = ^null", "NOT EXISTS"),
        ("n < ^cheap", "Compare with a number"),
        ("at > ^2024-02-30", "no such date"),
    ],
)
def test_a_malformed_filter_is_pointed_at(passing, marked, advice):
    position = marked.index("^")
    with pytest.raises(DotoriError, match=f"position {position + 1}\\..*{advice}") as raised:
        passing(marked.replace("^", ""))
    assert raised.value.code == "invalid_filter"
    assert str(raised.value).endswith("\n  " + " " * position + "^")


@pytest.mark.parametrize(
    ("filter", "message"),
    [
        ("(" * 33 + "n = 1" + ")" * 33, "32 deep"),
        (" OR ".join(["n = 1"] * 1_001), "1,000 tests"),
        ('"\\' * 99_000, "never closed"),
        ("n" * 200_001, "200000 characters"),
    ],
    ids=["depth", "tests", "quotes", "length"],
)
def test_an_outsize_filter_is_refused(passing, filter, message):
    with pytest.raises(DotoriError, match=message):
        passing(filter)


def test_a_long_list_is_one_test(passing):
    assert passing(f"n IN {list(range(10, 5_000))}") == "e"


SCRAPS = [*"ns()[],='\"`<!\\", "AND", "NOT", "IN", "TO", "EXISTS", "1", "9" * 40, "0001-01-01"]


@given(st.lists(st.sampled_from(SCRAPS)).map(" ".join) | st.text())
def test_any_text_is_a_filter_or_an_invalid_filter(passing, text):
    try:
        assert set(passing(text)) <= set("abcde")
    except DotoriError as error:
        assert error.code == "invalid_filter"
