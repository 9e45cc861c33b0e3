import json
import re
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest

import dotori
from dotori.model.errors import InvalidRequest, InvalidSettings, StorageError
from dotori.server.access.owner import create_key, list_keys
from dotori.store.catalog import DATABASES
from dotori.store.cluster import Cluster, cluster_of
from dotori.store.judgments import JudgmentStore
from dotori.tasks import ScheduleRequest, TaskQueue

AWKWARD = "a\0b\1\1'\"\\\t\n; DROP TABLE documents; -- 가 😀"


@pytest.fixture
def shop(tmp_path):
    """The folder of a small embedded collection."""
    with dotori.open(tmp_path / "shop") as opened:
        opened.add([{"id": "1", "title": "가벼운 노트북"}, {"id": AWKWARD, "title": "Desk lamp"}])
        opened.track([{"user": AWKWARD, "item": "1", "value": 0.1 + 0.2}])
    return tmp_path / "shop"


@pytest.fixture
def to_cluster(postgres_url):
    return {"store": postgres_url, "index": ()}


def fill(shop, site):
    """Put something in every database."""
    (notes := shop.parent / "notes").mkdir()
    (notes / "a.md").write_text("# Acorns\n[Oaks](b.md)")
    (notes / "b.md").write_text("# Oaks")
    site.release.set()
    with dotori.open(shop) as opened, closing(TaskQueue(shop)) as queue:
        opened.add({"id": n, "title": f"lamp {n}", "v": [1, n]} for n in range(2, 20))
        opened.delete(["19"])
        opened.configure({"synonyms": [["노트북", "랩톱"]]})
        opened.load(notes)
        opened.crawl(site.url())
        opened.embed(vector_field="v")
        opened.track({"user": u, "item": (u + n) % 19} for u in range(30) for n in range(4))
        opened.erase_user("29")
        opened.train()
        opened.experiments.start("test", arms=["keyword", "bm25"])
        opened.search(AWKWARD, user="u", syntax="plain")
        create_key(opened)
        options = {"urls": site.url(), "headers": {"Cookie": "hunter2"}}
        queue.schedule(ScheduleRequest(kind="crawl", options=options, every="1d"))
    with closing(JudgmentStore(shop)) as judgments:
        judgments.change("set", {AWKWARD: {"1": 2}})
    (shop / "pictures").mkdir()
    (shop / "pictures/1.svg").write_text("<svg/>")


def contents(folder):
    """Every row and file of an embedded collection."""
    found = {
        path.relative_to(folder): path.read_bytes()
        for name in ("models", "pictures", "tasks")
        for path in (folder / name).rglob("*")
        if path.is_file() and path.suffix != ".lock"
    }
    for path in folder.glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            for (table,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'"):
                rows = database.execute(f"SELECT * FROM {table}")
                counted = (row for row in rows if table != "sqlite_sequence" or row[1])
                found[path.name, table] = sorted(map(repr, counted))
    return found


def answers(folder):
    with dotori.open(folder, create=False) as opened:
        lists = [opened.search(query) for query in ("랩톱", "lamp", "oaks")]
        lists += [opened.recommend(history=["3"], strategy="item_knn"), opened.similar("3")]
        hits = [[(hit.id, hit.score) for hit in results.hits] for results in lists]
        plans = list(opened.experiments)
        return hits, list(opened), list(opened.events()), opened.settings, list_keys(opened), plans


def schemas(url):
    import psycopg

    with psycopg.connect(url) as connection:
        query = "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'dotori%'"
        return [name for (name,) in connection.execute(query)]


def test_another_machine_answers_as_the_embedded_collection_did(shop, site, to_cluster, tmp_path):
    fill(shop, site)
    expected = answers(shop)
    assert dotori.migrate(shop, **to_cluster).moved
    assert not any(shop.glob("*.sqlite*"))
    assert not dotori.migrate(other := tmp_path / "other", name="shop", **to_cluster).moved
    assert answers(other) == expected


def test_a_collection_moves_to_solr_and_back(shop, site, postgres_url, solr_urls, quick_cli):
    def in_solr():
        listed = httpx.get(f"{solr_urls[0]}/admin/collections?action=LIST", trust_env=False)
        return [each for each in listed.json()["collections"] if name in each]

    fill(shop, site)
    (hits, *expected), name = answers(shop), postgres_url.rpartition("/")[2]
    there = "--store", postgres_url, "--name", name, "--shards", 2, "--replicas", 1, "--index"
    wrong = quick_cli("migrate", shop, *there, site.url("/solr"))
    assert (wrong.returncode, schemas(postgres_url)) == (1, [])

    assert "is now on postgresql://" in quick_cli("migrate", shop, *there, solr_urls[0]).stdout
    found, *kept = answers(shop)
    assert (kept, len(in_solr())) == (expected, 2)
    assert list(map(dict, found)) == [pytest.approx(dict(each), rel=0.01) for each in hits]

    assert "is now embedded" in quick_cli("migrate", shop, "--embedded").stdout
    assert (answers(shop), in_solr()) == ((hits, *expected), [])


def test_no_row_or_file_changes_on_the_way_there_and_back(shop, site, to_cluster, tmp_path):
    fill(shop, site)
    expected = contents(shop)
    dotori.migrate(shop, **to_cluster)
    dotori.migrate(other := tmp_path / "other", name="shop", **to_cluster)
    report = dotori.migrate(other, embedded=True)
    assert (report.store, report.moved, schemas(to_cluster["store"])) == (None, True, [])
    assert contents(other) == expected


def test_keys_and_sequence_numbers_go_on_from_where_they_were(shop, to_cluster):
    def erase_the_newest_user(name):
        with dotori.open(shop) as opened:
            opened.add([{"id": name}])
            opened.track([{"user": name, "item": name}])
            store, events = opened._parts.store, opened._parts.behaviour.events
            numbers = store.keys_of([name])[name], store.sequence(), events.user_key(name)
            opened.erase_user(name)
            return numbers

    assert erase_the_newest_user("first") == (3, 3, 2)
    dotori.migrate(shop, **to_cluster)
    assert erase_the_newest_user("second") == (4, 4, 3)
    dotori.migrate(shop, embedded=True)
    assert erase_the_newest_user("third") == (5, 5, 4)


KILLED = """
import json, os, sys, dotori
from dotori.operations import migrate
left = int(sys.argv[2])
def step(work):
    def counted(*arguments):
        global left
        if (left := left - 1) < 0:
            os._exit(9)
        return work(*arguments)
    return counted
migrate.move, migrate.point = step(migrate.move), step(migrate.point)
for name in ("tidy", "_remove_embedded_files", "_unused_contents"):
    setattr(migrate._Migration, name, step(getattr(migrate._Migration, name)))
copying = step(lambda: None)
def progress(stage, done, total):
    if (stage, done) == ("Copying events", total):
        copying()
dotori.migrate(sys.argv[1], progress=progress, **json.loads(sys.argv[3]))
"""


def test_a_migration_may_be_killed_at_any_step(shop, to_cluster):
    def kept():
        with dotori.open(shop, create=False) as opened:
            return list(opened), list(opened.events())

    expected = kept()
    for there, back in [(to_cluster, {"embedded": True}), ({"embedded": True}, to_cluster)]:
        for steps in range(1, 50):
            dotori.migrate(shop, **back)
            command = [sys.executable, "-c", KILLED, shop, str(steps), json.dumps(there)]
            status = subprocess.run(command).returncode
            assert kept() == expected
            dotori.migrate(shop, **there)
            assert (kept(), list(shop.glob(".migrating*"))) == (expected, [])
            assert schemas(to_cluster["store"]) == (["dotori_shop"] if "store" in there else [])
            if status != 9:
                break
        assert (status, steps > 5) == (0, True)


def test_a_write_during_the_move_back_is_kept_or_refused(shop, to_cluster, tmp_path):
    dotori.migrate(shop, **to_cluster)
    dotori.migrate(tmp_path / "other", name="shop", **to_cluster)
    acknowledged = []

    def keep_writing(opened):
        while True:
            opened.track([{"item": "1", "id": len(acknowledged)}])
            acknowledged.append(str(len(acknowledged)))

    with dotori.open(tmp_path / "other") as other, ThreadPoolExecutor(1) as thread:
        other.track([{"item": "1"}])
        writing = thread.submit(keep_writing, other)
        dotori.migrate(shop, embedded=True)
        assert isinstance(writing.exception(), StorageError)
    with dotori.open(shop) as opened:
        assert {event["id"] for event in opened.events() if "id" in event} >= set(acknowledged)


def test_a_collection_in_use_stays_embedded(shop, to_cluster):
    with dotori.open(shop), pytest.raises(StorageError, match="is in use"):
        dotori.migrate(shop, **to_cluster)

    def write_meanwhile(stage, done, total):
        if stage == "Copying events":
            with dotori.open(shop) as opened:
                opened.add([{"id": "late"}])

    with pytest.raises(StorageError, match="changed meanwhile"):
        dotori.migrate(shop, progress=write_meanwhile, **to_cluster)
    assert schemas(to_cluster["store"]) == []
    assert dotori.migrate(shop, **to_cluster).documents == 3


def test_a_migration_overwrites_nothing(shop, to_cluster, tmp_path):
    twin = shutil.copytree(shop, tmp_path / "twin/shop")
    (shop / "mine.sqlite").write_text("the user's own")
    dotori.migrate(shop, **to_cluster)
    assert (shop / "mine.sqlite").exists()
    with pytest.raises(InvalidRequest, match='has a collection "shop" already'):
        dotori.migrate(twin, **to_cluster)
    with pytest.raises(InvalidRequest, match="first bring it back"):
        dotori.migrate(shop, name="another", **to_cluster)
    (tmp_path / "project/models").mkdir(parents=True)
    with pytest.raises(InvalidRequest, match="its models would be lost"):
        dotori.migrate(tmp_path / "project", **to_cluster)


def test_migrating_again_changes_only_the_settings_that_are_given(shop, to_cluster):
    dotori.migrate(shop, shards=4, replicas=1, **to_cluster)
    assert not dotori.migrate(shop, replicas=3, **to_cluster).moved
    assert cluster_of(shop) == Cluster(name="shop", shards=4, replicas=3, **to_cluster)


def test_an_ordinary_role_with_a_password_is_enough(shop, own_postgres, monkeypatch):
    import psycopg

    rules = own_postgres.folder / "data/pg_hba.conf"
    rules.write_text(f"host all app 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
    own_postgres.restart()
    with psycopg.connect(own_postgres.url, autocommit=True) as admin:
        admin.execute("CREATE ROLE app LOGIN PASSWORD 'hunter2'")
        there = {"store": own_postgres.url.replace("dotori@", "app@"), "index": ()}
        with pytest.raises(StorageError, match="PGPASSWORD"):
            dotori.migrate(shop, **there)
        monkeypatch.setenv("PGPASSWORD", "hunter2")
        with pytest.raises(StorageError, match="needs CREATE"):
            dotori.migrate(shop, **there)
        admin.execute("GRANT CREATE ON DATABASE postgres TO app")
    assert dotori.migrate(shop, **there).documents == 2
    assert not any(b"hunter2" in path.read_bytes() for path in shop.rglob("*") if path.is_file())
    assert dotori.migrate(shop, embedded=True).documents == 2


def test_a_backup_of_a_cluster_restores_anywhere(shop, site, to_cluster, tmp_path):
    fill(shop, site)
    expected = answers(shop)
    dotori.migrate(shop, **to_cluster)
    dotori.migrate(other := tmp_path / "other", name="shop", **to_cluster)
    with dotori.open(other) as opened:
        saved = opened.backup().path
        assert opened.export(tmp_path / "export").events == len(expected[2])
    dotori.restore(copy := tmp_path / "copy", saved)
    assert answers(copy) == expected
    assert not any(b"hunter2" in path.read_bytes() for path in copy.rglob("*.*") if path.is_file())
    with pytest.raises(InvalidRequest, match="Restore to a new folder"):
        dotori.restore(shop, saved, overwrite=True)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@127.0.0.1/shop",
        "postgresql://me:hunter2/x@127.0.0.1/shop",
        "postgresql://127.0.0.1/shop?password=hunter2",
        "postgresql://127.0.0.1/shop?user=me&%70assword=hunter2",
        "host=127.0.0.1 password=hunter2",
    ],
)
def test_a_password_is_refused_and_not_repeated(url, quick_cli, tmp_path):
    run = quick_cli("migrate", "shop", "--store", url, "--index", "http://127.0.0.1:8983/solr")
    assert (run.returncode, "store: " in run.stderr, "hunter2" in run.stderr) == (1, True, False)
    assert not (tmp_path / "shop").exists()


@pytest.mark.parametrize("options", [[], ["--store", "postgresql://"], ["--embedded", "--name=x"]])
def test_a_migration_needs_one_destination(options, quick_cli):
    assert "either --store and --index, or --embedded" in quick_cli("migrate", "a", *options).stderr


@pytest.mark.parametrize("name", ["상점", "a;drop schema x", "1a", "a" * 49, "a\n"])
def test_a_name_cannot_be_sql(name):
    with pytest.raises(InvalidSettings, match="name: use up to 48"):
        Cluster.of({"name": name, "store": "postgresql://", "index": []})


@pytest.mark.parametrize("text", ["", "[]", '{"name": "shop", "store": "postgresql://"}'])
def test_a_broken_pointer_is_named(text, tmp_path):
    (tmp_path / "cluster.json").write_text(text)
    with pytest.raises(InvalidSettings, match=r"cluster\.json does not name a cluster"):
        dotori.open(tmp_path)


def test_the_catalog_has_every_database_and_no_name_twice():
    sources = (path.read_text("utf-8") for path in Path(dotori.__file__).parent.rglob("*.py"))
    assert {n for text in sources for n in re.findall(r'"(\w+\.sqlite)"', text)} == set(DATABASES)
    with closing(sqlite3.connect(":memory:")) as one:
        for migrations in DATABASES.values():
            for migration in migrations:
                one.executescript(";".join(migration))
