import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import dotori
from dotori.model.errors import StorageError
from dotori.store import documents
from dotori.store.database import Database

FIRST = ["CREATE TABLE t (n)", "INSERT INTO t VALUES (1)"]
SECOND = ["UPDATE t SET n = n + 1"]


def state(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT user_version, n FROM pragma_user_version, t").fetchall()


def test_each_migration_runs_once_however_many_open_the_file(tmp_path):
    Database(path := tmp_path / "a.sqlite", [FIRST]).close()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: Database(path, [FIRST, SECOND]).close(), range(4)))
    assert state(path) == [(2, 2)]


def test_a_migration_that_fails_leaves_the_old_format(tmp_path):
    Database(path := tmp_path / "a.sqlite", [FIRST]).close()
    with pytest.raises(StorageError):
        Database(path, [FIRST, SECOND, ["DROP TABLE missing"]])
    assert state(path) == [(1, 1)]


def test_a_later_release_migrates_a_backup_and_this_one_then_refuses_it(
    saved, tmp_path, monkeypatch
):
    later = [*documents.MIGRATIONS, ["ALTER TABLE settings ADD COLUMN note TEXT"]]
    with monkeypatch.context() as patch:
        patch.setattr(documents, "MIGRATIONS", later)
        assert dotori.restore(tmp_path / "copy", saved).documents == 2
    before = (tmp_path / "copy/store.sqlite").read_bytes()
    with pytest.raises(StorageError, match=rf"has format {len(later)}.*Upgrade Dotori"):
        dotori.open(tmp_path / "copy")
    assert (tmp_path / "copy/store.sqlite").read_bytes() == before


def test_a_full_disk_is_explained_and_loses_nothing(tmp_path):
    database = Database(path := tmp_path / "a.sqlite", [FIRST])
    with pytest.raises(StorageError, match="free space"), database.writing() as connection:
        connection.execute("PRAGMA max_page_count = 4")
        connection.execute("INSERT INTO t VALUES (zeroblob(1000000))")
    database.close()
    assert state(path) == [(1, 1)]
