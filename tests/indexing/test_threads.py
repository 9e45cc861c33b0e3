import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import dotori
from dotori.indexing import follower, writes
from dotori.model.documents import encode


def found(collection, query):
    return [hit.id for hit in collection.search(query, strategy="bm25", limit=1_000)]


def test_each_thread_finds_its_own_write_at_once(collection):
    def work(thread):
        for round in range(12):
            collection.add([{"id": f"{thread}-{round}", "text": f"t{thread} 도토리를 줍는다"}])
            if round % 3 == 2:
                collection.delete([f"{thread}-{round - 1}"])
            assert len(found(collection, f"t{thread}")) == round + 1 - (round + 1) // 3

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert len(found(collection, "도토리")) == len(collection) == 32


def test_updates_from_several_threads_lose_no_field(collection):
    collection.add([{"id": "a"}])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: collection.update([{"id": "a", f"f{n}": n}]), range(20)))
    assert collection.search().hits[0].document == {"id": "a"} | {f"f{n}": n for n in range(20)}


def test_a_long_write_is_indexed_as_it_goes(collection, monkeypatch):
    monkeypatch.setattr(writes, "BATCH_DOCUMENTS", 10)
    monkeypatch.setattr(follower, "_STALL_SECONDS", 0.01)

    def stream():
        yield from ({"id": id, "text": "early"} for id in range(30))
        deadline = time.monotonic() + 60
        while len(found(collection, "early")) < 30:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        yield from ({"id": 5 + n % 40, "text": f"late n{n}"} for n in range(95))

    collection.add(stream())
    assert (len(found(collection, "early")), len(found(collection, "late"))) == (5, 40)
    assert (found(collection, "n54"), found(collection, "n94")) == ([], ["19"])


def test_a_document_that_changed_while_its_segment_was_built_can_change_again(collection):
    def store(ids, text):
        collection._parts.store.put([encode({"id": id, "text": text}) for id in ids])
        return True

    store(range(200), "first")
    meanwhile = (store(range(20), "second") for _ in range(1))
    collection._parts.text_index.catch_up(more_is_coming=lambda: next(meanwhile, False))
    collection.add({"id": id, "text": "third"} for id in range(10))
    collection.delete(range(10, 20))
    assert (found(collection, "second"), len(collection)) == ([], 190)


def test_an_interrupted_write_is_indexed_by_the_next_opening(collection):
    def stream():
        yield {"id": "a", "text": "acorn"}
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        collection.add(stream())
    with dotori.open(collection.folder) as reopened:
        assert found(reopened, "acorn") == ["a"]


def change_language(collection, meanwhile):
    """Turn stemming off through another handle, and do something in the middle of the rebuild."""
    pending = [meanwhile]

    def progress(stage, done, total):
        while pending:
            pending.pop()()

    with dotori.open(collection.folder, progress=progress) as other:
        other.configure({"language": "none"})
    assert not pending


def test_the_old_index_serves_and_takes_writes_while_a_new_analyser_rebuilds(collection):
    collection.add([{"id": "a", "text": "acorns"}, {"id": "b", "text": "acorns"}])

    def meanwhile():
        collection.add([{"id": "c", "text": "acorns"}])
        collection.delete(["b"])
        assert found(collection, "acorn") == ["a", "c"]

    change_language(collection, meanwhile)
    assert (found(collection, "acorn"), found(collection, "acorns")) == ([], ["a", "c"])


def test_a_change_of_analyser_that_is_undone_during_its_rebuild_stays_undone(collection):
    collection.add([{"id": "a", "text": "acorns"}])
    change_language(collection, lambda: collection.configure({"language": None}))
    assert found(collection, "acorn") == ["a"]
