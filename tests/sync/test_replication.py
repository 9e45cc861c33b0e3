import secrets
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

import dotori
from dotori.store import cluster
from dotori.sync.postgres import replication
from tests.sync.databases import PRODUCTS, Database, counts, documents, wait_for

REPLICATE = {"table": "products", "replicate": True}


@pytest.fixture
def source(postgresql):
    postgresql.run("INSERT INTO products VALUES (1, 'acorn', 1), (2, 'oak', 2), (3, 'elm', 3)")
    return postgresql


@pytest.fixture
def after(collection, source):
    """Take the snapshot. Then: change the source, sync, and check that both are equal."""

    def change(*statements, **values):
        source.run(*statements, **values)
        report = collection.sync(source.url, **REPLICATE)
        assert documents(collection) == source.documents()
        return report

    assert counts(change("SELECT")) == (3, 0, 0)
    return change


@pytest.fixture
def own(own_postgres):
    database = Database(own_postgres.url)
    database.run(PRODUCTS)
    return database


def test_only_the_changed_rows_are_read(after):
    for statement, expected in [
        ("INSERT INTO products VALUES (4, '가벼운 노트북', NULL)", (1, 0, 0)),
        ("UPDATE products SET title = NULL WHERE id = 1", (0, 1, 0)),
        ("UPDATE products SET id = 20 WHERE id = 2", (1, 0, 1)),
        ("DELETE FROM products WHERE id = 3", (0, 0, 1)),
        ("CREATE TABLE other AS SELECT 1 AS id", (0, 0, 0)),
    ]:
        report = after(statement)
        assert (counts(report), report.unchanged, report.notes) == (expected, 0, [])


def test_a_truncate_removes_only_the_tables_documents(collection, source, after):
    after("INSERT INTO products VALUES (4)", "TRUNCATE products", "INSERT INTO products VALUES (5)")
    collection.add([{"id": "4"}, {"id": "mine"}])
    source.run("INSERT INTO products VALUES (4)", "DELETE FROM products WHERE id = 4")
    collection.sync(source.url, **REPLICATE)
    source.run("TRUNCATE products")
    collection.sync(source.url, **REPLICATE)
    assert set(documents(collection)) == {"4", "mine"}


def test_large_and_generated_columns_survive_an_update(collection, after):
    after("ALTER TABLE products ADD twice integer GENERATED ALWAYS AS (2 * version) STORED")
    large = secrets.token_hex(50_000)
    after("UPDATE products SET title = :large WHERE id = 1", large=large)
    after("UPDATE products SET version = 7 WHERE id = 1")
    assert collection.get(1) == {"id": "1", "title": large, "version": 7, "twice": 14}


def test_a_key_that_is_stored_out_of_line_is_followed(collection, source):
    key = secrets.token_hex(1_020)
    source.run("CREATE TABLE things (id text PRIMARY KEY, n integer)")
    source.run("INSERT INTO things VALUES (:key, 1), ('other', 1)", key=key)
    collection.sync(source.url, table="things", replicate=True)
    source.run("UPDATE things SET n = 2 WHERE id = :key", key=key)
    report = collection.sync(source.url, table="things", replicate=True)
    assert (collection.get(key)["n"], report.unchanged) == (2, 0)


def test_a_backlog_is_applied_in_batches(after, source, monkeypatch):
    monkeypatch.setattr(replication, "MESSAGES_PER_BATCH", 5)
    for id in range(10, 20):
        source.run("INSERT INTO products VALUES (:id)", id=id)
    assert after("INSERT INTO products SELECT generate_series(100, 699)").added == 610


def test_nothing_is_acknowledged_before_it_is_stored(collection, source, after, monkeypatch):
    position = "SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = :slot"
    (slot,) = source.slots()
    before = source.run(position, slot=slot)
    source.run("INSERT INTO products VALUES (4)")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(collection, "add", lambda *_, **__: 1 / 0)
        collection.sync(source.url, **REPLICATE)
    assert source.run(position, slot=slot) == before
    assert after("SELECT").added == 1
    assert source.run(position, slot=slot) != before


def test_changes_to_the_table_itself_are_noticed(collection, source, following):
    with following(source.url, **REPLICATE):
        for statements in [
            ["SELECT"],
            ["ALTER TABLE products ADD brand text DEFAULT 'Hana'"],
            ["DROP TABLE products", PRODUCTS, "INSERT INTO products VALUES (7, 'new')"],
            ["UPDATE products SET title = 'newer'"],
        ]:
            source.run(*statements)
            wait_for(lambda: documents(collection) == source.documents())


def test_partitions_are_followed(after):
    after(
        "DROP TABLE products",
        f"{PRODUCTS} PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF products FOR VALUES FROM (0) TO (10)",
        "CREATE TABLE high (version integer, title text, id integer PRIMARY KEY)",
        "ALTER TABLE products ATTACH PARTITION high DEFAULT",
    )
    after("INSERT INTO products VALUES (1, 'a', 5), (2, 'b', 6), (11, 'c', 7)")
    assert after("UPDATE products SET id = 12 WHERE id = 2").unchanged == 0
    assert after("TRUNCATE low").removed == 1
    assert after("ALTER TABLE products DETACH PARTITION high").removed == 2
    assert after("SELECT").notes == []


@pytest.mark.parametrize("loss", ["SELECT pg_drop_replication_slot('{}')", "DROP PUBLICATION {}"])
def test_a_lost_slot_or_publication_is_made_again(after, source, loss):
    source.run(loss.format(*source.slots()))
    assert "all rows were read" in after("DELETE FROM products WHERE id = 1").notes[0]
    assert after("DELETE FROM products WHERE id = 2").unchanged == 0


def test_a_restored_backup_catches_up(collection, source, after, tmp_path):
    collection.backup(tmp_path / "old.zip")
    after("DELETE FROM products WHERE id = 1")
    dotori.restore(tmp_path / "restored", tmp_path / "old.zip")
    with dotori.open(tmp_path / "restored") as restored:
        restored.sync(source.url, **REPLICATE)
        assert documents(restored) == source.documents()


def test_a_table_whose_deletes_would_lack_the_id_is_not_published(collection, source):
    options = REPLICATE | {"id_field": "title"}
    with pytest.raises(dotori.DotoriError, match="ALTER TABLE products REPLICA IDENTITY FULL"):
        collection.sync(source.url, **options)
    assert source.slots() == source.run("SELECT * FROM pg_publication") == []
    source.run("ALTER TABLE products REPLICA IDENTITY FULL")
    collection.sync(source.url, **options)
    source.run(
        "UPDATE products SET title = 'pine' WHERE id = 1", "DELETE FROM products WHERE id = 2"
    )
    assert collection.sync(source.url, **options).unchanged == 0
    assert set(documents(collection)) == {"pine", "elm"}


def test_what_cannot_be_replicated_is_told_to_poll(collection, source, sqlite):
    source.run("CREATE VIEW cheap AS SELECT * FROM products")
    for url, table in [(source.url, "cheap"), (sqlite.url, "products")]:
        with pytest.raises(dotori.DotoriError, match="--cursor"):
            collection.sync(url, table=table, replicate=True)


def test_lag_and_dropping(collection, source, after):
    source.run("INSERT INTO products SELECT generate_series(10, 1009)")
    (status,) = collection.sync_status(source.url)
    assert (status.way, status.documents, [status.slot]) == ("replication", 3, source.slots())
    assert status.lag_bytes > 50_000 and status.lag_seconds > 0
    with pytest.raises(dotori.DotoriError, match="--keep-slot"):
        collection.drop_sync("products")
    collection.drop_sync("products", source.url)
    assert source.slots() == source.run("SELECT * FROM pg_publication") == []
    assert len(collection) == 3


def test_switching_to_polling_drops_the_slot(collection, source, after):
    collection.sync(source.url, table="products", cursor="version")
    assert source.slots() == []


def test_a_reader_may_use_a_publication_of_several_tables(collection, own):
    own.run(
        "CREATE TABLE other (name text PRIMARY KEY)",
        "CREATE ROLE reader LOGIN REPLICATION",
        "GRANT SELECT ON products TO reader",
        'CREATE PUBLICATION "All" FOR ALL TABLES',
        "CREATE PUBLICATION partial FOR TABLE products WITH (publish = 'insert')",
        "INSERT INTO products VALUES (1)",
    )
    url = own.url.replace("dotori@", "reader@")
    with pytest.raises(dotori.DotoriError, match="permission denied"):
        collection.sync(url, **REPLICATE)
    with pytest.raises(dotori.DotoriError, match="every change"):
        collection.sync(url, **REPLICATE, publication="partial")
    collection.sync(url, **REPLICATE, publication="All")
    own.run("INSERT INTO other VALUES ('x')", "TRUNCATE other", "INSERT INTO products VALUES (2)")
    report = collection.sync(url, **REPLICATE, publication="All")
    assert (report.added, report.unchanged) == (1, 0)
    collection.drop_sync("products", url)
    assert (own.slots(), len(own.run("SELECT * FROM pg_publication"))) == ([], 2)


def test_a_commit_that_waits_for_a_standby_is_not_passed_over(collection, own, monkeypatch):
    def require_standby(name):
        with own.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
            connection.exec_driver_sql("SELECT pg_reload_conf()")
        wait_for(lambda: own.run("SHOW synchronous_standby_names") == [(name,)])

    monkeypatch.setattr(replication, "VISIBILITY_SECONDS", 0.2)
    collection.sync(own.url, **REPLICATE)
    require_standby("absent")
    own.run("CHECKPOINT")  # The checkpointer is what tells the others of standbys.
    with ThreadPoolExecutor() as pool:
        pool.submit(own.run, "INSERT INTO products VALUES (1)")
        try:
            wait_for(lambda: own.run("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))
            with pytest.raises(dotori.DotoriError, match="synchronous standbys"):
                collection.sync(own.url, **REPLICATE)
        finally:
            require_standby("")
    assert collection.sync(own.url, **REPLICATE).added == 1


def test_a_slot_that_has_lost_its_log_is_made_again(collection, own):
    collection.sync(own.url, **REPLICATE)
    with own.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("ALTER SYSTEM SET max_slot_wal_keep_size = 0")
        connection.exec_driver_sql("SELECT pg_reload_conf()")
    for id in range(3):
        own.run("INSERT INTO products VALUES (:id)", "SELECT pg_switch_wal()", id=id)
        own.run("CHECKPOINT")
    assert own.run("SELECT wal_status FROM pg_replication_slots") == [("lost",)]
    assert collection.sync(own.url, **REPLICATE).added == 3


@pytest.mark.parametrize("way", [{"cursor": "version"}, {"replicate": True}], ids=str)
def test_following_resumes_after_the_server(collection, own_postgres, own, following, caplog, way):
    own.run("INSERT INTO products VALUES (0, 'first', 0)")
    collection.sync(own.url, table="products", **way)
    own_postgres.stop()
    with following(own.url, table="products", **way) as report:
        for id, fail in enumerate([own_postgres.stop, own_postgres.crash, own_postgres.stop], 1):
            fail()
            caplog.clear()
            wait_for(lambda: "Trying again" in caplog.text)
            own_postgres.start()
            own.run("INSERT INTO products VALUES (:id, 'next', :id)", id=id)
            wait_for(lambda: documents(collection) == own.documents())
    assert report.result().notes == []


@pytest.mark.parametrize("way", [{"cursor": "version"}, {"replicate": True}], ids=str)
def test_a_collection_that_is_stored_in_the_same_server(tmp_path, own_postgres, own, way):
    (folder := tmp_path / "shop").mkdir()
    cluster.create(folder, cluster.Cluster(name="shop", store=own.url, index=()))
    own.run("INSERT INTO products VALUES (1, 'acorn', 1), (2, 'oak', 2)")
    stop = Event()
    options = {"follow": True, "interval": 0.02, "reconcile": 0.1, "stop": stop} | way
    with dotori.open(folder) as shop, ThreadPoolExecutor() as pool:
        report = pool.submit(shop.sync, own.url, table="products", **options)
        try:
            wait_for(lambda: any(status.synced_at for status in shop.sync_status()))
            own_postgres.crash()
            own_postgres.start()
            own.run("UPDATE products SET id = 3, version = 3 WHERE id = 1")
            wait_for(lambda: report.done() or documents(shop) == own.documents())
        finally:
            stop.set()
    assert report.result().removed == 1
