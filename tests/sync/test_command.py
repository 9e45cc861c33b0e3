import json
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count

import pytest

from tests.sync.databases import documents, wait_for


def test_a_pass_its_status_and_its_end(quick_cli, sqlite, monkeypatch):
    sqlite.run("INSERT INTO products VALUES (1, 'acorn', 1), (2, NULL, 2)")
    done = quick_cli("sync", "shop", "sqlite:///source.db", "--table=products")
    assert (done.returncode, done.stdout) == (0, "products: 2 added, 0 changed, 0 removed\n")
    monkeypatch.setenv("DOTORI_SYNC_URL", sqlite.url)
    done = quick_cli("sync", "shop", "--table=products", "--id-field=title", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["added"], report["removed"]) == (1, 1, 2)
    assert "id is empty" in report["problems"][0]["reason"]
    assert "products: 1 documents from sqlite:///" in quick_cli("sync", "shop", "--status").stdout
    done = quick_cli("sync", "shop", "--drop=products", "--json")
    assert json.loads(done.stdout) == {"syncs": []}


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("sqlite:///missing.db", "There is no SQLite file"),
        ("sqlite:///notes.txt", "not a database"),
        ("sqlite:///source.db", 'no table "nothing"'),
        ("source.db", "sqlite:///shop.db"),
    ],
)
def test_a_bad_source_creates_nothing(quick_cli, sqlite, tmp_path, url, message):
    (tmp_path / "notes.txt").write_text("Not a database.\n" * 100)
    done = quick_cli("sync", "shop", url, "--table=nothing")
    assert done.returncode == 1 and message in done.stderr
    assert not (tmp_path / "shop").exists() and not (tmp_path / "missing.db").exists()


class Churn:
    """Random transactions. Their cursors tie, and lag behind as those of late commits do."""

    def __init__(self, database, seed):
        self.random = random.Random(seed)
        self._database = database
        self._steps = count(100)

    def change(self):
        step = next(self._steps)
        low = self.random.randrange(300)
        some = f"id % 1000 BETWEEN {low} AND {low + self.random.randrange(30)}"
        version = step // 3 - self.random.choice([0, 0, 0, 1, 20])
        rows = ", ".join(f"({step * 1000 + low + at}, 'new', {version})" for at in range(20))
        # A row's own cursor must move on, or its change leaves no trace.
        moved = f"CASE WHEN version < {version} THEN {version} ELSE version + 1 END"
        statements = {
            f"INSERT INTO products VALUES {rows}": 8,
            f"UPDATE products SET title = 'changed {step}', version = {moved} WHERE {some}": 8,
            f"UPDATE products SET id = -id - 1 WHERE {some}": 1,
            f"DELETE FROM products WHERE {some}": 4,
            ("TRUNCATE" if self._database.is_postgres else "DELETE FROM") + " products": 0.05,
        }
        self._database.run(*self.random.choices(list(statements), list(statements.values())))


@contextmanager
def running(collection, *arguments):
    """Yields once the process has finished a pass, and then kills it wherever it is."""
    started = time.time()
    command = [sys.executable, "-m", "dotori", "sync", collection.folder, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: process.poll() is not None or has_passed(collection, started))
            yield process
        finally:
            process.kill()


def has_passed(collection, since):
    return any((status.synced_at or 0) > since for status in collection.sync_status())


@pytest.mark.parametrize(
    ("kind", "way", "kills"),
    [
        ("sqlite", "--cursor=version", 3),
        pytest.param("postgresql", "--cursor=version", 6, marks=pytest.mark.cluster),
        pytest.param("postgresql", "--replicate", 6, marks=pytest.mark.cluster),
    ],
)
def test_the_collection_equals_the_table_after_changes_and_kills(
    request, collection, kind, way, kills
):
    database = request.getfixturevalue(kind)
    collection.add([{"id": "mine"}])
    churn = Churn(database, seed=1)
    options = ["--table=products", way, "--follow", "--interval=0.001", "--reconcile=0.1"]
    for _ in range(kills):
        with running(collection, database.url, *options, "--overlap=0") as process:
            for _ in range(churn.random.randrange(20, 60)):
                churn.change()
                time.sleep(0.005)
            assert process.poll() is None
        churn.change()
    with running(collection, database.url, *options) as process:
        process.terminate()
        assert process.wait() == 0
    expected = database.documents() | {"mine": {"id": "mine"}}
    assert documents(collection) == expected
    assert collection.search("").total == len(expected) > 20


@pytest.mark.parametrize("way", ["--cursor=version", "--replicate"])
def test_a_first_copy_that_is_killed_leaves_no_stray(collection, postgresql, quick_cli, way):
    postgresql.run("INSERT INTO products SELECT n, 'a', n FROM generate_series(1, 60000) AS n")
    arguments = ["sync", collection.folder, postgresql.url, "--table=products", way]
    with subprocess.Popen([sys.executable, "-m", "dotori", *arguments]) as process:
        wait_for(lambda: 1 in collection)
        process.kill()
    assert collection.sync_status()[0].synced_at is None
    postgresql.run("DELETE FROM products WHERE id % 100 > 0")
    assert quick_cli(*arguments).returncode == 0
    assert documents(collection) == postgresql.documents()
