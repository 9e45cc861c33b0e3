import sqlite3
import time
from contextlib import closing
from random import Random

import pytest

from dotori.model.documents import encode
from dotori.model.errors import StorageError
from dotori.store import documents, fresh
from dotori.store.documents import STORE_FILE, DocumentStore


@pytest.fixture
def store(folder):
    with closing(DocumentStore(folder)) as opened:
        yield opened


def put(store, **values):
    return store.put([encode({"id": id, "value": value}) for id, value in values.items()])


def test_an_id_keeps_its_key_through_replacement_and_deletion(store):
    put(store, a=1, b=1)
    keys = store.keys_of(["a", "b", "never"])
    store.delete(["b"])
    put(store, c=1, b=2, a=2)
    assert store.keys_of(["a", "b"]) == keys
    assert store.keys_of(["c"])["c"] > max(keys.values())


def test_only_a_real_change_takes_a_sequence_number(store):
    put(store, a=1)
    before = store.sequence()
    assert (put(store, a=1), store.delete(["never"]), store.sequence()) == (0, 0, before)
    assert (store.delete(["a", "a"]), store.sequence()) == (1, before + 1)


def test_changes_give_the_latest_state_of_each_key_in_order(store):
    put(store, a=1, b=1, c=1)
    put(store, a=2)
    store.delete(["b"])
    changes = store.changes(0)
    assert changes.documents == [{"id": "c", "value": 1}, {"id": "a", "value": 2}, None]
    assert changes.keys == [store.keys_of([id])[id] for id in "cab"]
    assert store.changes(changes.sequences[1]).documents == [None]
    assert store.changes(store.sequence()).keys == []


def test_changes_from_memory_equal_those_on_disk(store, folder, monkeypatch):
    monkeypatch.setattr(documents, "BATCH_DOCUMENTS", 3)
    monkeypatch.setattr(fresh, "MAX_BYTES", 300)
    random, after = Random(0), 0
    with closing(DocumentStore(folder)) as other, closing(DocumentStore(folder)) as reader:
        for turn in range(60):
            for part in range(random.randint(1, 3)):
                put(store, **{f"{turn}.{part}.{n}": 0 for n in range(random.randint(1, 7))})
            if turn % 4 == 0:
                put(other, **{f"{turn}.0.0": 1})
            elif turn % 7 == 0:
                other.delete([f"{turn}.0.0"])
            while (changes := store.changes(after)).keys:
                on_disk = reader.changes(after)
                assert list(changes) == [part[: len(changes.keys)] for part in on_disk]
                after = changes.sequences[-1]
            assert after == store.sequence()


def test_a_batch_of_changes_is_bounded_in_bytes_but_never_empty(store, monkeypatch):
    monkeypatch.setattr(documents, "BATCH_BYTES", 100)
    put(store, a="x" * 200, b=1, c=1, d="x" * 200)
    assert [len(store.changes(after).keys) for after in (0, 1, 3)] == [1, 2, 1]


def test_a_replaced_version_stays_readable_for_a_while(store, monkeypatch):
    put(store, a=1)
    old = store.sequence()
    put(store, a=2)
    assert store.versions([old]) == {old: {"id": "a", "value": 1}}
    monkeypatch.setattr(documents, "RETIRED_SECONDS", -5)
    put(store, b=1)
    assert store.versions([old]) == {}


def test_the_file_shrinks_once_deleted_versions_are_dropped(tmp_path, monkeypatch):
    ids = [str(number) for number in range(200)]
    with closing(DocumentStore(tmp_path)) as store:
        put(store, **dict.fromkeys(ids, "x" * 20_000))
        store.delete(ids)
        monkeypatch.setattr(documents, "RETIRED_SECONDS", -5)
        put(store, last=1)
    assert (tmp_path / STORE_FILE).stat().st_size < 200 * 20_000 / 2


def test_a_store_of_a_later_format_is_refused(tmp_path):
    DocumentStore(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / STORE_FILE)) as connection:
        connection.execute("PRAGMA user_version = 999")
    with pytest.raises(StorageError, match="Upgrade Dotori"):
        DocumentStore(tmp_path)


def test_a_damaged_store_is_reported_and_left_as_it_is(tmp_path):
    (tmp_path / STORE_FILE).write_text("not a database" * 100)
    with pytest.raises(StorageError, match="backup"):
        DocumentStore(tmp_path)
    assert (tmp_path / STORE_FILE).read_text() == "not a database" * 100


def test_many_later_writes_drop_a_replaced_version_early(folder, monkeypatch):
    monkeypatch.setattr(documents, "RETIRED_WRITES", 3)
    with closing(DocumentStore(folder)) as store:
        put(store, a=1)
        put(store, a=2)
        later = time.time() + 5
        monkeypatch.setattr(time, "time", lambda: later)
        kept = [put(store, b=number) and bool(store.versions([1])) for number in range(3)]
    assert kept == [True, True, False]
