import time

import pytest

import dotori
from tests.sync.databases import counts, documents, wait_for

BY_VERSION = {"table": "products", "cursor": "version"}


@pytest.mark.parametrize("cursor", ["version", None])
def test_inserts_updates_and_deletes_arrive(collection, database, cursor):
    database.run("INSERT INTO products VALUES (1, 'acorn', 1), (2, 'oak', 2), (3, 'elm', 3)")
    assert counts(collection.sync(database.url, table="products", cursor=cursor)) == (3, 0, 0)
    database.run(
        "UPDATE products SET title = '가벼운 노트북', version = 4 WHERE id = 1",
        "DELETE FROM products WHERE id = 2",
        "INSERT INTO products VALUES (4, NULL, 5)",
    )
    assert counts(collection.sync(database.url, table="products", cursor=cursor)) == (1, 1, 1)
    assert documents(collection) == database.documents()
    assert [hit.id for hit in collection.search("노트북").hits] == ["1"]


def test_rows_behind_the_cursor_are_not_read_again_unless_asked(collection, database):
    database.run("INSERT INTO products VALUES (1, 'acorn', 1), (2, 'oak', 2), (3, 'elm', 3)")
    collection.sync(database.url, **BY_VERSION)
    collection.delete([1])
    assert collection.sync(database.url, **BY_VERSION).unchanged == 1
    assert collection.sync(database.url, **BY_VERSION, full=True).unchanged == 2
    assert documents(collection) == database.documents()


def test_ties_are_not_lost(collection, database):
    database.run("INSERT INTO products VALUES (5, 'acorn', 1)")
    for _ in range(2):
        collection.sync(database.url, **BY_VERSION, overlap=0)
    database.run("INSERT INTO products VALUES (2, 'oak', 1)", "UPDATE products SET title = 'elm'")
    assert counts(collection.sync(database.url, **BY_VERSION, overlap=0)) == (1, 1, 0)


def test_a_late_change_with_an_unchanged_cursor_is_found_within_the_overlap(collection, database):
    database.run("INSERT INTO products VALUES (1, 'acorn', 1)")
    collection.sync(database.url, **BY_VERSION, overlap=3600)
    database.run("INSERT INTO products VALUES (2, 'oak', 2)")
    for _ in range(2):
        collection.sync(database.url, **BY_VERSION, overlap=3600)
    database.run("UPDATE products SET title = 'late' WHERE id = 1")
    collection.sync(database.url, **BY_VERSION, overlap=3600)
    assert collection.get(1)["title"] == "late"


def test_reconciling_finds_what_lies_far_behind_the_cursor(collection, database):
    database.run("INSERT INTO products VALUES (1, 'acorn', 1), (2, 'wrong clock', 9999)")
    collection.sync(database.url, **BY_VERSION, overlap=0)
    database.run(
        "UPDATE products SET title = 'late', version = 2 WHERE id = 1",
        "INSERT INTO products VALUES (3, 'later', 0), (4, 'no cursor', NULL)",
    )
    assert counts(collection.sync(database.url, **BY_VERSION, overlap=0)) == (2, 1, 0)
    assert documents(collection) == database.documents()


def test_following_sees_a_late_commit_without_reconciling(collection, postgresql, following):
    postgresql.run("INSERT INTO products VALUES (1, 'first', 1)")
    with following(postgresql.url, **BY_VERSION, reconcile=3600, overlap=3600):
        wait_for(lambda: 1 in collection)
        with postgresql.open_transaction("INSERT INTO products VALUES (2, 'late', 2)") as slow:
            postgresql.run("INSERT INTO products VALUES (3, 'quick', 3)")
            wait_for(lambda: 3 in collection)
            time.sleep(0.2)
            slow.commit()
        wait_for(lambda: 2 in collection)


def test_following_an_empty_table_then_its_rows_and_their_deletion(collection, database, following):
    with following(database.url, **BY_VERSION, reconcile=0.2):
        wait_for(lambda: any(status.synced_at for status in collection.sync_status()))
        database.run("INSERT INTO products VALUES (1, 'acorn', 1)")
        wait_for(lambda: 1 in collection)
        database.run("DELETE FROM products")
        wait_for(lambda: 1 not in collection)


def test_quiet_passes_do_not_read_ties_again(collection, sqlite, following):
    sqlite.run("INSERT INTO products VALUES (1, 'acorn', 1), (2, 'oak', 1)")
    with following(sqlite.url, **BY_VERSION, overlap=0) as report:
        moments = set()
        wait_for(
            lambda: (
                moments.update(s.synced_at for s in collection.sync_status()) or len(moments) > 8
            )
        )
    assert report.result().unchanged <= 2


def test_following_outlasts_a_table_that_is_swapped(collection, database, following, caplog):
    database.run("INSERT INTO products VALUES (1, 'acorn', 1)")
    with following(database.url, **BY_VERSION):
        wait_for(lambda: any(status.synced_at for status in collection.sync_status()))
        database.run("DROP TABLE products")
        wait_for(lambda: "Trying again" in caplog.text)
        assert 1 in collection
        database.run("CREATE TABLE products AS SELECT 2 AS id, 'oak' AS title, 0 AS version")
        wait_for(lambda: list(documents(collection)) == ["2"])


def test_a_new_column_reaches_old_rows(collection, database):
    database.run("INSERT INTO products VALUES (1, 'acorn', 1), (2, 'oak', 2)")
    collection.sync(database.url, **BY_VERSION)
    database.run("ALTER TABLE products ADD brand text DEFAULT 'Hana'")
    collection.sync(database.url, **BY_VERSION)
    assert collection.get(1)["brand"] == "Hana"


def test_a_query_is_passed_on_as_written(collection, database):
    database.run("INSERT INTO products VALUES (1, :odd, 1), (2, 'oak', 2)", odd="a :b 5%")
    query = "SELECT id, upper(title) AS name, version FROM products WHERE title LIKE '% :b%' -- why"
    for _ in range(2):
        collection.sync(database.url, query=query, cursor="version")
    assert list(collection) == [{"id": "1", "name": "A :B 5%", "version": 1}]
    assert collection.settings.title == "name"


def test_casts_and_schemas_are_passed_on(collection, postgresql):
    postgresql.run("CREATE SCHEMA store", "CREATE TABLE store.items AS SELECT 1 AS id")
    collection.sync(postgresql.url, table="store.items", where="id::text = '1'")
    collection.sync(postgresql.url, query="SELECT 2 AS id, '12:30'::time AS at")
    assert list(collection) == [{"id": "1"}, {"id": "2", "at": "12:30:00"}]


def test_a_row_that_stops_matching_loses_its_document(collection, database):
    options = BY_VERSION | {"where": "title = 'a' OR title = 'b'", "columns": ["title"]}
    database.run("INSERT INTO products VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)")
    collection.sync(database.url, **options)
    database.run("UPDATE products SET title = 'c', version = 4 WHERE id = 2")
    assert collection.sync(database.url, **options).unchanged == 0
    assert list(collection) == [{"id": "1", "title": "a"}]


def test_odd_names_and_keys_of_several_columns(collection, database):
    database.run(
        """CREATE TABLE "주문 Lines" ("order" text, "a""b %s" text, "Title" text, id integer,
        "when" timestamp, PRIMARY KEY ("order", "a""b %s"))""",
        """INSERT INTO "주문 Lines" VALUES ('x:y', 'z', 'one', 7, '2024-01-02 00:00:00'),
        ('x', 'y:z', 'two', 8, '2024-01-03 00:00:00')""",
    )
    collection.sync(database.url, table="주문 Lines", cursor="when")
    database.run(
        """UPDATE "주문 Lines" SET "Title" = 'late', "when" = '2024-01-01 00:00:00' WHERE id = 7"""
    )
    collection.sync(database.url, table="주문 Lines", cursor="when")
    found = {id: (row["title"], row["original_id"]) for id, row in documents(collection).items()}
    assert found == {"x%3Ay:z": ("late", 7), "x:y%3Az": ("two", 8)}


def test_bad_rows_are_reported_and_the_others_load(collection, database):
    database.run("INSERT INTO products VALUES (1, 'a', 1), (2, NULL, 2), (3, 'b', 3), (4, 'b', 4)")
    report = collection.sync(database.url, **BY_VERSION, id_field="title")
    assert sorted(map(str, report.problems)) == [
        "products, a row: its id is empty. Fill it in, or name another with --id-field.",
        'products, id "b": several rows have this id, and only one is kept.',
    ]
    assert set(documents(collection)) == {"a", "b"}


def test_a_document_past_a_limit_is_reported_until_it_is_mended(collection, sqlite):
    sqlite.run("ALTER TABLE products ADD data json")
    for id, depth in enumerate([100, 5_000, 1]):
        deep = "[" * depth + "]" * depth
        sqlite.run("INSERT INTO products VALUES (:id, 'a', :id, :deep)", id=id, deep=deep)
    for _ in range(2):
        problems = collection.sync(sqlite.url, **BY_VERSION).problems
        assert [problem.place[-3:] for problem in problems] == ['"0"', '"1"']
    assert collection.sync_status()[0].documents == len(collection) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a table or a query"),
        ({"table": "product"}, 'no table "product". Did you mean "products"'),
        ({"table": "products", "cursor": "versoin"}, 'Did you mean "version"'),
        ({"table": "products", "where": "nonsense"}, "nonsense"),
        ({"query": "SELECT title FROM products"}, "--id-field"),
        ({"query": "SELECT id, id FROM products"}, 'two columns "id"'),
        ({"query": "SELECT * FROM nowhere", "follow": True}, "nowhere"),
        ({"query": "DELETE FROM products"}, "syntax error"),
        ({"query": "SELECT 1", "replicate": True}, "follows a table"),
    ],
)
def test_mistakes_are_named_and_leave_nothing_behind(collection, database, options, message):
    with pytest.raises(dotori.DotoriError, match=message):
        collection.sync(database.url, **options)
    assert collection.sync_status() == []
