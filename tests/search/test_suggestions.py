import pytest

from tests.query.test_typing import stock


@pytest.mark.parametrize("typed", ["ㄷ", "도", "동", "동ㄹ", "동래", "동랙"])
def test_the_title_being_typed_leads_at_every_keystroke(collection, typed):
    stock(collection, "부산광역시 영도구", "부산광역시 동래구", "대전광역시 동구")
    assert collection.suggest(f"부산광역시 {typed}")[0] == "부산광역시 동래구"


@pytest.mark.parametrize("typed", ["ㄴㅌㅂ", "ㄴㅌ", "shxm", "노트븍", "거치", "랩톱"])
def test_suggestions_understand_what_search_does(collection, typed):
    stock(collection, "노트북 거치대", "책상 조명")
    collection.configure({"synonyms": [["노트북", "랩톱"]]})
    assert collection.suggest(typed) == ["노트북 거치대"]


def test_each_title_comes_once_and_only_titles_are_completed(collection):
    collection.add({"id": n, "title": "Desk lamp"} for n in range(100))
    collection.add(
        [{"id": "a", "title": "Tall oak desk"}, {"id": "b", "title": "Hat", "t": "desk"}]
    )
    assert collection.suggest("des") == ["Desk lamp", "Tall oak desk"]
    assert collection.suggest("des", limit=1) == ["Desk lamp"]
    assert collection.suggest("") == []


def test_a_rare_completion_is_found_where_the_filter_allows_no_other(collection):
    collection.add({"id": n, "title": f"pa{chr(97 + n % 26)}t", "n": 0} for n in range(52))
    collection.add([{"id": "rare", "title": "papyrus", "n": 1}])
    assert collection.suggest("pa", filter="n = 1") == ["papyrus"]
    assert collection.view(fields=["n"]).suggest("pa") == []
    collection.delete(["rare"])
    assert collection.suggest("papyr") == []


def test_a_title_is_suggested_in_the_language_being_typed(collection):
    collection.add([{"id": 1, "title": "책상 조명", "title_en": "Desk lamp"}])
    assert (collection.suggest("책"), collection.suggest("lam")) == (["책상 조명"], ["Desk lamp"])


def test_a_past_query_needs_several_users_and_must_still_find_something(collection):
    collection.add([{"id": 1, "title": "Chair", "text": "oak stool oak bench", "n": 1}])
    for user in "abc":
        collection.search("oak stool", user=user)
        collection.search("oak bench", user="a")
        collection.search("oak throne", user=user)
    assert collection.suggest("oa") == ["oak stool"]
    assert collection.suggest("oa", filter="n = 2") == []
    collection.delete([1])
    assert collection.suggest("oa") == []


def test_the_command_line_suggests(collection, quick_cli):
    stock(collection, "노트북 거치대")
    assert quick_cli("suggest", collection.folder, "ㄴㅌㅂ").stdout == "노트북 거치대\n"


def test_a_rare_completion_is_found_after_finished_words(collection):
    stock(collection, *(f"pa{letter}t {n}" for letter in "bcdfghjklm" for n in range(3)))
    stock(collection, "old papyrus", "old compass", "old pabt")
    assert sorted(collection.suggest("old pa")) == ["old pabt", "old papyrus"]


def test_one_latin_letter_is_not_taken_for_a_korean_key(collection):
    collection.add([{"id": 1, "title": "미니 가방", "title_en": "Airy bag"}])
    assert collection.suggest("a") == ["Airy bag"]
