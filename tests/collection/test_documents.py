from datetime import date, datetime
from decimal import Decimal
from functools import reduce
from pathlib import PurePosixPath

import numpy as np
import pytest

import dotori
from dotori import DotoriError


def found(collection, query="", **options):
    return [hit.id for hit in collection.search(query, strategy="bm25", **options)]


def nested(depth):
    return reduce(lambda inner, _: {"a": inner}, range(depth), 1)


def test_a_document_comes_back_as_given_after_reopening(collection):
    document = {"id": "A-1", "title": "노트북 🌱", "spec": {"kg": 1.5, "ports": [None, True]}}
    collection.add([document])
    collection.close()
    with dotori.open(collection.folder) as again:
        assert (again.get("A-1"), again.get("a-1"), list(again)) == (document, None, [document])


def test_ids_are_strings(collection):
    collection.add([{"id": 7}, {"id": "7"}, {"id": 7.0}, {"id": "007"}, {"_id": np.int64(8)}])
    assert [document["id"] for document in collection] == ["7", "007", "8"]
    assert 7 in collection and "07" not in collection


@pytest.mark.parametrize("id", ["a\nb", "a\0b", " a ", "a/../b?c", "it's", "가" * 2_048])
def test_an_id_may_hold_any_character(collection, id):
    collection.add([{"id": id, "text": "acorn"}])
    assert found(collection, "acorn") == [id]
    assert collection.delete([id]) == 1


def test_the_id_field_serves_documents_with_no_id(collection):
    collection.configure({"id_field": "sku"})
    collection.add([{"sku": "A"}])
    collection.update([{"sku": "A", "price": 1}])
    assert collection.get("A") == {"id": "A", "sku": "A", "price": 1}


def test_adding_again_replaces_the_whole_document(collection):
    collection.add([{"id": "a", "title": "acorn", "colour": "brown"}, {"id": "b"}])
    report = collection.add([{"id": "a", "title": "walnut"}, {"id": "b"}])
    assert (report.written, report.unchanged, len(collection)) == (1, 1, 2)
    assert (found(collection, "acorn brown"), found(collection, "walnut")) == ([], ["a"])


def test_an_update_merges_objects_replaces_lists_and_removes_nulls(collection):
    collection.add([{"id": "a", "title": "acorn", "spec": {"kg": 1, "cm": 2}, "tags": [1], "x": 1}])
    collection.update([{"id": "a", "spec": {"kg": 5}, "tags": [2]}, {"id": "a", "x": None}])
    expected = {"id": "a", "title": "acorn", "spec": {"kg": 5, "cm": 2}, "tags": [2]}
    assert collection.search("acorn", filter="spec.kg = 5").hits[0].document == expected


def test_an_update_may_name_a_nested_field_as_a_filter_does(collection):
    collection.add([{"id": "a", "spec": {"size": {"w": 1, "h": 1, "d": 1}}, "spec.flat": 1}])
    collection.update([{"id": "a", "spec.size.w": 2, "spec.size.h": None, "spec.flat": 2}])
    assert collection.get("a") == {"id": "a", "spec": {"size": {"w": 2, "d": 1}}, "spec.flat": 2}


def test_an_update_creates_nothing_but_its_problem_handler_may(collection):
    with pytest.raises(DotoriError, match='no document has the id "a"'):
        collection.update([{"id": "a"}])
    assert len(collection) == 0
    collection.update([{"id": "a"}], on_problem=lambda _: collection.add([{"id": "a"}]))
    assert "a" in collection


def test_a_bad_change_does_not_stop_the_others(collection):
    collection.add([{"id": "a"}])
    bad = [{"id": "\ud800"}, {"id": "a", "value": nested(2_000)}, {"id": "a", "value": b"raw"}]
    with pytest.raises(DotoriError, match="3 rejected, 1 stored"):
        collection.update([*bad, {"id": "a", "value": nested(63)}])
    assert collection.get("a")["value"] == nested(63)


def test_delete_counts_the_documents_that_existed(collection):
    collection.add({"id": id, "text": "acorn"} for id in range(3))
    assert collection.delete([0, "0", 1, "never"]) == 2
    assert (found(collection, "acorn"), collection.get(0)) == (["2"], None)
    collection.delete([2])
    assert (len(collection), collection.search("acorn", facets=["text"]).total) == (0, 0)


class Timestamp(datetime):
    pass


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        (date(2024, 1, 31), "2024-01-31"),
        (Timestamp(2024, 1, 31, 9), "2024-01-31T09:00:00"),
        (Decimal("1.50"), 1.5),
        (Decimal(2**60 + 1), 2**60 + 1),
        (float("nan"), None),
        ({"b", "a"}, ["a", "b"]),
        (PurePosixPath("a/b"), "a/b"),
        (np.float32(1.5), 1.5),
        (np.arange(6)[::2], [0, 2, 4]),
        (np.array(["a"], object), ["a"]),
    ],
)
def test_values_from_databases_and_data_frames_become_json(collection, given, stored):
    collection.add([{"id": "a", "value": given}])
    assert collection.get("a")["value"] == stored


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"title": "x"}, "no id"),
        ({"id": " "}, "empty"),
        ({"id": 1.5}, "whole number"),
        ({"id": 1.2345678901234568e22}, "in quotes"),
        ({"id": True}, "whole number"),
        ({"id": "x" * 2_049}, "longer than 2,048"),
        ({"id": "\ud800"}, "not valid Unicode"),
        ("text", "JSON object"),
        ({"id": "x", "value": nested(64)}, "64 deep"),
        ({"id": "x", "value": b"raw"}, "bytes"),
        ({"id": "x", "value": "\ud800"}, "UTF-8"),
        ({"id": "x", "value": 2**70}, "64-bit"),
        ({"id": "x", "text": "x" * 2**24}, "larger than 16 MB"),
        ({"id": "x"} | {f"f{n}": n for n in range(10_000)}, "10,000 fields"),
    ],
)
def test_a_bad_document_is_named_and_the_others_are_stored(collection, bad, cause):
    with pytest.raises(DotoriError, match=f"document 2: .*{cause}") as raised:
        collection.add([{"id": "a"}, bad, {"id": "b"}])
    assert (raised.value.accepted, len(raised.value.problems)) == (2, 1)
    assert found(collection) == ["a", "b"]


@pytest.mark.parametrize(("call", "one"), [("add", {"id": "a"}), ("delete", "ab"), ("update", 5)])
def test_one_item_in_place_of_a_list_is_refused(collection, call, one):
    with pytest.raises(DotoriError, match="Pass a list"):
        getattr(collection, call)(one)


def test_what_a_failing_source_gave_is_kept(collection):
    def source():
        yield {"id": "a", "text": "acorn"}
        raise ConnectionError

    with pytest.raises(ConnectionError):
        collection.add(source())
    assert found(collection, "acorn") == ["a"]


def test_a_collection_can_be_rewritten_while_it_is_iterated(collection):
    collection.add({"id": id} for id in range(3))
    collection.add(document | {"id": f"copy{document['id']}"} for document in collection)
    assert len(collection) == 6


def test_a_hit_keeps_the_version_that_matched(collection):
    collection.add([{"id": "a", "text": "acorn"}])
    results = collection.search("acorn")
    collection.add([{"id": "a", "text": "walnut"}])
    collection.close()
    assert (results.total, results.hits[0].highlights) == (1, {"text": "<mark>acorn</mark>"})


def test_a_closed_collection_says_so(collection):
    collection.close()
    with pytest.raises(DotoriError, match="closed"):
        collection.search("acorn")


def test_opening_says_why_a_path_is_no_collection(tmp_path):
    with pytest.raises(DotoriError, match="not a collection"):
        dotori.open(tmp_path / "new", create=False)
    assert not (tmp_path / "new").exists()
    (tmp_path / "file").touch()
    with pytest.raises(DotoriError, match="a file has that name"):
        dotori.open(tmp_path / "file")
