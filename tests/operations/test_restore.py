import json
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from itertools import count
from zipfile import ZipFile

import pytest

import dotori
from dotori.indexing.link_ranks import RANKS_FILE
from dotori.model.errors import InvalidRequest, NotFound, StorageError, UnreadableFile


@pytest.fixture
def old(tmp_path):
    """Another collection, closed, with a model and a database that the backup lacks."""
    with dotori.open(folder := tmp_path / "old") as collection:
        collection.add([{"id": "old", "title": "노트북"}])
    (folder / "models").mkdir()
    (folder / "models/stale").touch()
    (folder / "stale.sqlite").touch()
    return folder


def found(folder):
    with dotori.open(folder, create=False) as collection:
        return [hit.id for hit in collection.search("노트북").hits]


def rewritten(saved, change=lambda manifest: None, extra=None):
    with ZipFile(saved) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | (extra or {})
    manifest = json.loads(members.pop("backup.json"))
    manifest["files"] = {name: len(content) for name, content in members.items()}
    change(manifest)
    with ZipFile(saved, "w") as archive:
        for name, content in {"backup.json": json.dumps(manifest), **members}.items():
            archive.writestr(name, content)
    return saved


def test_a_collection_is_replaced_only_on_request(saved, old):
    with pytest.raises(InvalidRequest, match="--overwrite"):
        dotori.restore(old, saved)
    assert found(old) == ["old"]
    dotori.restore(old, saved, overwrite=True)
    assert found(old) == ["007"]
    assert not (old / "models/stale").exists()
    assert not (old / "stale.sqlite").exists()


def test_going_back_keeps_the_backups_and_the_users_files(shop):
    report = shop.backup()
    shop.delete(["007"])
    shop.close()
    (shop.folder / "notes.txt").write_text("mine")
    dotori.restore(shop.folder, report.path, overwrite=True)
    assert found(shop.folder) == ["007"]
    assert len(list((shop.folder / "backups").iterdir())) == 1
    assert (shop.folder / "notes.txt").read_text() == "mine"


def test_the_link_ranks_of_the_replaced_collection_do_not_outlive_it(saved, old):
    (ranks := old / RANKS_FILE).write_bytes(b"stale")
    dotori.restore(old, saved, overwrite=True)
    assert not ranks.exists() or ranks.read_bytes() != b"stale"


def test_a_damaged_store_can_be_replaced(saved, old):
    (old / "store.sqlite").write_bytes(b"nonsense" * 1000)
    dotori.restore(old, saved, overwrite=True)
    assert found(old) == ["007"]


def test_a_collection_that_another_process_has_open_is_left_alone(saved, old):
    program = "import dotori, sys; held = dotori.open(sys.argv[1]); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, old], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(StorageError, match="is in use"):
            dotori.restore(old, saved, overwrite=True)
        holder.communicate(b"\n")
    assert found(old) == ["old"]


def test_a_folder_that_is_no_collection_loses_nothing(saved, tmp_path):
    (tmp_path / "project/models").mkdir(parents=True)
    with pytest.raises(InvalidRequest, match="its models would be lost"):
        dotori.restore(tmp_path / "project", saved, overwrite=True)


def test_a_restore_that_stops_at_any_step_leaves_the_old_or_the_new(
    saved, old, tmp_path, monkeypatch
):
    module = import_module("dotori.operations.restore")
    outcomes = []
    for fatal in count():
        folder = shutil.copytree(old, tmp_path / f"attempt-{fatal}")
        steps = count()

        def mortal(step, steps=steps, fatal=fatal):
            def run(*arguments):
                if next(steps) == fatal:
                    raise KeyboardInterrupt
                return step(*arguments)

            return run

        with monkeypatch.context() as patch:
            for name in ("unpack", "move", "remove"):
                patch.setattr(module, name, mortal(getattr(module, name)))
            try:
                dotori.restore(folder, saved, overwrite=True)
                break
            except KeyboardInterrupt:
                pass
        outcomes.append((*found(folder), (folder / "models/stale").exists()))
    assert set(outcomes) == {("old", True), ("007", False)}


def test_a_backup_with_any_byte_changed_is_refused_or_unharmed(shop, saved, tmp_path):
    whole, chance, refusals = saved.read_bytes(), random.Random(4), 0
    for attempt in range(60):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        saved.write_bytes(damaged)
        try:
            dotori.restore(folder := tmp_path / f"copy-{attempt}", saved)
        except UnreadableFile as error:
            assert "is damaged" in str(error)
            assert not (folder / "store.sqlite").exists()
            refusals += 1
        else:
            with dotori.open(folder) as copy:
                assert list(copy) == list(shop)
    assert refusals > 30


@pytest.mark.parametrize("length", [0, 10, -30])
def test_a_backup_that_is_cut_short_changes_nothing(saved, old, length):
    saved.write_bytes(saved.read_bytes()[:length])
    with pytest.raises(UnreadableFile, match="is damaged, or is not a Dotori backup"):
        dotori.restore(old, saved, overwrite=True)
    assert found(old) == ["old"]


@pytest.mark.parametrize("newer", [{"format": 2}, {"version": "99.0.0"}])
def test_a_newer_backup_asks_for_an_upgrade(saved, tmp_path, newer):
    with pytest.raises(UnreadableFile, match="Upgrade Dotori"):
        dotori.restore(tmp_path / "copy", rewritten(saved, lambda fields: fields.update(newer)))
    assert not (tmp_path / "copy").exists()


def test_a_newer_store_in_a_backup_replaces_nothing(shop, old):
    shop.close()
    with closing(sqlite3.connect(shop.folder / "store.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    operations = import_module("dotori.operations")
    report = operations.backup(shop.folder, operations.BackupRequest())
    with pytest.raises(StorageError, match=r"format 99.*Upgrade Dotori"):
        dotori.restore(old, report.path, overwrite=True)
    assert found(old) == ["old"]


@pytest.mark.parametrize("name", ["../x.sqlite", "models/../../x", "index/manifest"])
def test_a_backup_holds_only_a_collections_files(saved, tmp_path, name):
    with pytest.raises(UnreadableFile, match="not those of a collection"):
        dotori.restore(tmp_path / "a/copy", rewritten(saved, extra={name: b"x"}))
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize(("name", "cause"), [("none.zip", "does not exist"), (".", "is a folder")])
def test_a_path_that_is_no_file_is_named(tmp_path, name, cause):
    with pytest.raises(NotFound, match=cause):
        dotori.restore(tmp_path / "copy", tmp_path / name)
