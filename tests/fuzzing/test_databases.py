"""Damage to a database gives an error that names it, or else changes no answer."""

import shutil
from contextlib import closing
from random import Random

import numpy as np
import pytest

import dotori
from dotori.model.access import KeyRequest
from dotori.model.errors import StorageError
from dotori.store import sqlite
from dotori.store.database import Database
from dotori.store.embeddings import EmbeddingStore
from dotori.store.judgments import JudgmentStore
from dotori.store.keys import KeyStore
from tests.fuzzing.mutation import EFFORT, damaged

IDS = [f"item{number}" for number in range(40)]
USERS = [f"u{number}" for number in range(7)]


def documents(folder):
    with dotori.open(folder) as shop:
        hits = [hit.document for hit in shop.search("acorn", limit=40, log=False)]
        return hits, list(map(shop.get, IDS)), list(shop), shop.settings


def events(folder):
    with dotori.open(folder) as shop:
        bought = [[hit.id for hit in shop.buy_again(user)] for user in USERS]
        return bought, list(map(shop.export_user, USERS)), list(shop.events())


def embeddings(folder):
    with closing(EmbeddingStore(folder)) as store:
        # A vector that is not found is made again.
        found = store.get("model", range(40))
        return all(vector.tolist() == [key] * 8 for key, vector in found.items())


def keys(folder):
    with KeyStore(folder) as store:
        listed = store.keys()
        return listed, [store.signer(key.id) for key in listed], store.admin_digest()


def judgments(folder):
    with closing(JudgmentStore(folder)) as store:
        return store.sets(), store.get("set")


READERS = {
    "store.sqlite": documents,
    "events.sqlite": events,
    "embeddings.sqlite": embeddings,
    "access.sqlite": keys,
    "judgments.sqlite": judgments,
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with dotori.open(folder := tmp_path_factory.mktemp("original")) as shop:
        shop.configure({"synonyms": [["acorn", "oak"]]})
        shop.add({"id": id, "title": f"acorn {id}"} for id in IDS)
        shop.delete(IDS[3:4])
        for number, id in enumerate(IDS):
            user = USERS[number % len(USERS)]
            event = {"user": user, "item": id, "type": "purchase", "value": number / 3}
            shop.track([event | {"request_id": shop.search(id, user=user).request_id}])
    with closing(EmbeddingStore(folder)) as store:
        store.put("model", {key: np.full(8, key, np.float32) for key in range(40)})
    with KeyStore(folder) as store:
        store.create(KeyRequest.of({"public": True}))
        store.set_admin_digest("digest")
    with closing(JudgmentStore(folder)) as store:
        store.change("set", {user: dict.fromkeys(IDS[:5], 2) for user in USERS})
    return folder


@pytest.mark.parametrize("name", READERS)
def test_random_damage_changes_no_answer(original, tmp_path, name):
    random, read, content = Random(name), READERS[name], (original / name).read_bytes()
    expected = read(original)
    for _ in range(3 * EFFORT):
        shutil.rmtree(folder := tmp_path / "copy", ignore_errors=True)
        shutil.copytree(original, folder)
        # A file of no bytes is a new database.
        (folder / name).write_bytes(damaged(random, content).ljust(2))
        try:
            assert read(folder) == expected
        except StorageError as error:
            assert name in str(error)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("store.sqlite", b"acorn item7", b"acorn itemz"),
        ("events.sqlite", b"item17", b"item71"),
        ("events.sqlite", np.array(1 / 3, ">f8").tobytes(), np.array(0.3, ">f8").tobytes()),
        ("embeddings.sqlite", np.full(8, 7, "<f2").tobytes(), bytes(16)),
        ("access.sqlite", b"dotori_signing", b"dotori_singing"),
        ("judgments.sqlite", b"grade INTEGER", b"grade NUMERIC"),
    ],
    ids=["a document", "a name", "a number", "a vector", "a secret", "a definition"],
)
def test_a_changed_value_fails_a_read_and_a_backup_at_any_size(
    original, tmp_path, monkeypatch, name, old, new
):
    monkeypatch.setattr(sqlite, "CHECKED_WHOLLY_BYTES", 0)
    path = shutil.copytree(original, tmp_path / "copy") / name
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(StorageError, match=f"{name}.*backup"):
        READERS[name](path.parent)
    with dotori.open(path.parent) as shop, pytest.raises(StorageError, match=f"{name}.*backup"):
        shop.backup()


def test_any_values_pass_their_checksums_also_after_an_update(tmp_path):
    table = "CREATE TABLE t (key INTEGER PRIMARY KEY, i INTEGER, r REAL, n NUMERIC, t TEXT, b BLOB)"
    values = [
        None,
        0,
        -1,
        2**63 - 1,
        -(2**63),
        4.0,
        0.1,
        1e308,
        -1e308,
        "",
        "7",
        "a\0가",
        b"\xff\0",
    ]
    random = Random(0)
    rows = [random.choices(values, k=5) for _ in range(500)]
    with closing(Database(tmp_path / "a.sqlite", [[table]])) as database:
        with database.writing() as connection:
            connection.executemany("INSERT INTO t VALUES (NULL, ?, ?, ?, ?, ?)", rows)
            connection.execute("UPDATE t SET i = r, r = n, n = i, b = t WHERE key % 2")
        with database.reading() as connection:
            found = connection.execute("SELECT i, t FROM t").fetchall()
            filtered = connection.execute("SELECT i, t FROM t WHERE i = 4 AND t = 7").fetchall()
    assert len(found) == 500 and filtered == [row for row in found if row == (4, "7")] != []
