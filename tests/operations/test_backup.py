import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

import dotori
from dotori.model.errors import InvalidRequest, StorageError
from dotori.operations import BackupRequest, backup, snapshot
from dotori.store.database import Database


def test_a_restored_collection_has_the_documents_and_settings(shop, saved, tmp_path):
    report = dotori.restore(tmp_path / "copy", saved)
    with dotori.open(tmp_path / "copy", create=False) as copy:
        assert (report.documents, list(copy), copy.settings) == (2, list(shop), shop.settings)
        assert [hit.id for hit in copy.search("노트북").hits] == ["007"]
        assert copy.add([{"id": "3"}]).written == 1
    with closing(sqlite3.connect(tmp_path / "copy/store.sqlite")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_any_database_the_models_and_the_pictures_come_along_and_nothing_else(shop, tmp_path):
    later = Database(shop.folder / "later.sqlite", [["CREATE TABLE t AS SELECT 7 AS n"]])
    (shop.folder / "models/3").mkdir(parents=True)
    (shop.folder / "models/3/als.npy").write_bytes(b"factors")
    (shop.folder / "pictures").mkdir()
    (shop.folder / "pictures/책상.svg").write_text("<svg/>")
    (shop.folder / "notes.txt").write_text("mine")
    report = shop.backup()
    later.close()
    assert {"later.sqlite", "models/3/als.npy", "store.sqlite"} <= set(report.files)
    assert all(name.endswith((".sqlite", ".npy", ".svg")) for name in report.files)
    dotori.restore(tmp_path / "copy", report.path)
    assert (tmp_path / "copy/models/3/als.npy").read_bytes() == b"factors"
    assert (tmp_path / "copy/pictures/책상.svg").read_text() == "<svg/>"
    with closing(sqlite3.connect(tmp_path / "copy/later.sqlite")) as connection:
        assert connection.execute("SELECT n FROM t").fetchall() == [(7,)]


def test_a_restored_collection_finds_neighbours_by_their_vectors(collection, tmp_path):
    vectors = {"a": [1, 0], "far": [0, 1], "near": [1, 0.1]}
    collection.add({"id": id, "v": vector} for id, vector in vectors.items())
    collection.embed(vector_field="v")
    dotori.restore(tmp_path / "copy", collection.backup().path)
    with dotori.open(tmp_path / "copy") as copy:
        assert copy.similar("a").hits[0].id == "near"


def test_writes_during_a_backup_neither_wait_nor_get_into_it(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "PAGES_PER_STEP", 1)
    ledger = Database(shop.folder / "a.sqlite", [["CREATE TABLE t (n)"]])
    stages = []

    def write(stage, done, total):
        stages.append(stage)
        shop.add([{"id": f"late-{len(stages)}"}])
        with ledger.writing() as connection:
            connection.execute("INSERT INTO t VALUES (1)")

    report = backup(shop.folder, BackupRequest(), write)
    ledger.close()
    assert stages.count("Copying store.sqlite") > 1
    assert dotori.restore(tmp_path / "copy", report.path).documents == 2
    with closing(sqlite3.connect(tmp_path / "copy/a.sqlite")) as connection:
        assert connection.execute("SELECT count(*) FROM t").fetchone() == (0,)


def test_a_model_that_is_replaced_meanwhile_is_copied_as_it_was(shop):
    (shop.folder / "models").mkdir()
    (model := shop.folder / "models/old").write_bytes(b"old")
    report = backup(shop.folder, BackupRequest(), lambda *_: model.unlink(missing_ok=True))
    with ZipFile(report.path) as archive:
        assert archive.read("models/old") == b"old"


def test_a_model_that_is_still_being_written_does_not_spoil_the_backup(shop, tmp_path):
    (shop.folder / "models").mkdir()
    with (shop.folder / "models/unpublished").open("wb", buffering=0) as model:
        report = backup(
            shop.folder, BackupRequest(), lambda stage, *_: "Copy" in stage and model.write(b"more")
        )
    assert dotori.restore(tmp_path / "copy", report.path).documents == 2


def test_a_file_is_replaced_only_on_request(shop, saved, tmp_path):
    shop.add([{"id": "3"}])
    with pytest.raises(InvalidRequest, match="--overwrite"):
        shop.backup(saved)
    shop.backup(saved, overwrite=True)
    assert dotori.restore(tmp_path / "copy", saved).documents == 3


def test_an_interrupted_backup_leaves_the_earlier_one_and_no_litter(shop, saved, tmp_path):
    before = saved.read_bytes()

    def interrupt(stage, done, total):
        if stage == "Compressing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        backup(shop.folder, BackupRequest(target=saved, overwrite=True), interrupt)
    assert saved.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["shop", "shop.zip"]


def test_keep_deletes_only_this_collections_oldest_dated_backups(shop, tmp_path):
    (vault := tmp_path / "vault.d").mkdir()
    others = ["shop-before-upgrade.zip", "shop-2-20200101T000000.000Z.zip"]
    for name in others:
        (vault / name).touch()
    reports = [shop.backup(vault, keep=2) for _ in range(3)]
    assert reports[2].removed == [reports[0].path]
    kept = [Path(report.path).name for report in reports[1:]]
    assert {path.name for path in vault.iterdir()} == {*others, *kept}


def test_a_new_path_is_a_folder_unless_it_ends_in_zip(shop, tmp_path):
    assert Path(shop.backup(tmp_path / "example.com").path).parent == tmp_path / "example.com"


def test_a_damaged_database_does_not_push_out_a_good_backup(shop):
    good = shop.backup()
    Database(path := shop.folder / "a.sqlite", [["CREATE TABLE t AS SELECT 1"]]).close()
    path.write_bytes(path.read_bytes()[:16384] + b"\xff" * 16384)
    with pytest.raises(StorageError, match=r"a\.sqlite.*damaged"):
        shop.backup(keep=1)
    assert list((shop.folder / "backups").iterdir()) == [Path(good.path)]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_its_owner_can_read_a_backup(saved):
    assert saved.stat().st_mode & 0o777 == 0o600


def test_a_target_that_cannot_be_written_is_named(shop, saved):
    with pytest.raises(StorageError, match=r"inner\.zip cannot be written"):
        shop.backup(saved / "inner.zip")


@pytest.mark.parametrize("options", [{"keep": 0}, {"target": ""}, {"target": "a.zip", "keep": 1}])
def test_bad_options_are_refused(shop, options):
    with pytest.raises(InvalidRequest):
        shop.backup(**options)
