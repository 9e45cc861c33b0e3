import pytest

import dotori
from dotori import DotoriError


def test_changes_merge_and_none_restores_the_default(collection):
    collection.configure({"k1": 2, "b": 0.1, "weights": {"a": 3}})
    collection.configure({"b": None, "weights": {"b": 4}})
    with dotori.open(collection.folder) as other:
        settings = other.settings
    assert (settings.k1, settings.b, settings.weights) == (2, 0.75, {"a": 3, "b": 4})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"wieghts": {}}, 'Did you mean "weights"'),
        ({"page": {"curency": "KRW"}}, '"page.curency" is unknown. Did you mean "currency"'),
        ({"b": 2}, "b: "),
        ({"k1": float("nan")}, "k1: "),
        ({"weights": {"title": -1}}, "weights.title: "),
        ({"language": "germn"}, 'Did you mean "german"'),
        ({"user_words": ["a|b"]}, "not all Hangul"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_changes(collection, changes, message):
    before = collection.settings
    with pytest.raises(DotoriError, match=message):
        collection.configure({"title_field": "name", **changes})
    assert collection.settings == before


def test_weights_apply_at_once_for_every_reader(collection):
    collection.add([{"id": "t", "title": "acorn"}, {"id": "n", "maker": {"name": "acorn"}}])
    with dotori.open(collection.folder) as reader:

        def ranked(query="acorn"):
            return [hit.id for hit in reader.search(query)]

        assert ranked() == ["t", "n"]
        collection.configure({"weights": {"maker": 5}})
        assert ranked() == ["n", "t"]
        collection.configure({"weights": {"maker": 0}})
        assert (ranked(), ranked("maker.name:acorn")) == (["t"], ["n"])
