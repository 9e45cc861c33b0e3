import errno
import os
import shutil
from random import Random

import pytest

import dotori
from dotori import DotoriError
from tests.search import slow


def answers(collection):
    options = {"strategy": "bm25", "limit": 50, "facets": ["brand"], "filter": "price > 3"}
    found = [collection.search(query, **options) for query in ("w001 w002", '"w000 w001"', "w0*")]
    return [({h.id: round(h.score, 9) for h in r}, r.total, r.facets) for r in found]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The folder of a closed collection with a deletion, and its answers."""
    random = Random(0)
    with dotori.open(tmp_path_factory.mktemp("original")) as collection:
        collection.add(slow.some_document(random, id) for id in range(50))
        collection.delete([3])
        return collection.folder, answers(collection)


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "copy")


def rewrite(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


DAMAGES = {
    "missing": lambda path: path.unlink(),
    "empty": rewrite(lambda content: b""),
    "cut": rewrite(lambda content: content[:-1]),
    "longer": rewrite(lambda content: content + b"x"),
    "zeroed": rewrite(lambda content: bytes(len(content))),
    "end flipped": rewrite(lambda c: c[: len(c) * 19 // 20].ljust(len(c), b"\xaa")),
}


@pytest.mark.parametrize("pattern", ["manifest", "*.segment", "*.deletions"])
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_rebuilt(folder, original, pattern, damage, caplog):
    (path,) = (folder / "index").glob(pattern)
    DAMAGES[damage](path)
    with dotori.open(folder) as collection:
        assert answers(collection) == original[1]
        assert collection.search(facets=collection.fields).total == 49
    assert "Rebuilding the index" in caplog.text


@pytest.mark.parametrize("eighth", range(8))
def test_a_flipped_bit_anywhere_changes_no_answer_and_stops_no_write(folder, original, eighth):
    (path,) = (folder / "index").glob("*.segment")
    content = bytearray(path.read_bytes())
    content[len(content) * eighth // 8 + 9] ^= 1
    path.write_bytes(content)
    with dotori.open(folder) as collection:
        assert answers(collection) == original[1]
        collection.delete(range(30))
        assert [hit.id for hit in collection.search(limit=50)] == list(map(str, range(30, 50)))


@pytest.mark.parametrize("first_call", ["search", "delete"])
def test_the_index_may_be_removed_while_the_collection_is_open(folder, original, first_call):
    with dotori.open(folder) as collection:
        shutil.rmtree(folder / "index")
        getattr(collection, first_call)({"search": "w001", "delete": ["never"]}[first_call])
        assert answers(collection) == original[1]


def test_an_index_that_is_behind_the_store_catches_up(folder, original):
    with dotori.open(folder) as collection:
        collection.add([{"id": "late", "body": "acorn"}])
        collection.delete([0])
    shutil.rmtree(folder / "index")
    shutil.copytree(original[0] / "index", folder / "index")
    with dotori.open(folder) as collection:
        assert [hit.id for hit in collection.search(filter="id IN [0, late]")] == ["late"]


def test_an_index_that_is_ahead_of_a_restored_store_is_rebuilt(folder, original):
    with dotori.open(folder) as collection:
        collection.delete(range(5))
    shutil.copy(original[0] / "store.sqlite", folder)
    with dotori.open(folder) as collection:
        assert answers(collection) == original[1]


def test_the_index_of_another_collection_is_not_believed(folder, original, collection):
    collection.add([{"id": "stranger"}])
    shutil.rmtree(folder / "index")
    shutil.copytree(collection.folder / "index", folder / "index")
    with dotori.open(folder) as reopened:
        assert answers(reopened) == original[1]


def test_a_missing_store_is_an_error_and_not_an_empty_collection(folder):
    (folder / "store.sqlite").unlink()
    with pytest.raises(DotoriError, match="backup"):
        dotori.open(folder)


def test_a_full_disk_leaves_the_old_index_serving_and_no_half_files(folder, monkeypatch, caplog):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = set((folder / "index").iterdir())
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with dotori.open(folder) as collection, pytest.raises(DotoriError, match="are safe"):
            collection.add([{"id": "late", "body": "acorn"}])
        with dotori.open(folder) as collection:
            assert collection.search().total == 49
    assert "miss the latest" in caplog.text and set((folder / "index").iterdir()) == before
    with dotori.open(folder) as collection:
        assert collection.search("acorn").total == 1


def test_merging_clears_away_deleted_documents_and_stray_files(folder):
    (folder / "index" / "crashed.segment").write_text("half")
    with dotori.open(folder) as collection:
        collection.delete(range(40))
    assert sorted(path.suffix for path in (folder / "index").iterdir()) == ["", ".segment"]


def test_a_store_without_an_index_gets_one_with_no_warning(folder, original, caplog):
    shutil.rmtree(folder / "index")
    with dotori.open(folder) as collection:
        assert answers(collection) == original[1]
    assert "Rebuilding" not in caplog.text


def test_a_reader_that_trusts_an_old_manifest_sees_the_next_one(tmp_path):
    with dotori.open(tmp_path) as reader, dotori.open(tmp_path) as writer:
        for count in range(1, 4):
            writer.add([{"id": count, "text": "acorn"}])
            assert reader.search("acorn").total == count
            os.utime(tmp_path / "index/manifest", (1e9, 1e9))
            assert reader.search("acorn").total == reader.search("acorn").total == count
