import pytest

import dotori
from dotori.store.syncs import SyncStore
from tests.sync.databases import counts, documents, wait_for


@pytest.fixture
def source(sqlite):
    sqlite.run(
        "INSERT INTO products VALUES (1, 'acorn', 1), (2, 'oak', 2)",
        "CREATE TABLE brands AS SELECT 1 AS id, 'Hana' AS title",
    )
    return sqlite


@pytest.mark.parametrize("cursor", ["version", None])
def test_documents_from_elsewhere_stay(collection, source, cursor):
    collection.add([{"id": 9, "title": "by hand"}, {"id": 2, "title": "taken over"}])
    collection.sync(source.url, table="products", cursor=cursor)
    source.run("DELETE FROM products")
    assert counts(collection.sync(source.url, table="products", cursor=cursor)) == (0, 0, 2)
    collection.add([{"id": 1, "title": "an id that is free again"}])
    collection.sync(source.url, table="products", cursor=cursor)
    assert set(documents(collection)) == {"1", "9"}


def test_two_syncs_do_not_share_an_id(collection, source):
    collection.sync(source.url, table="products")
    (problem,) = collection.sync(source.url, table="brands").problems
    assert 'the sync "products" has this id' in problem.reason
    assert collection.sync(source.url, table="brands", id_prefix="brand-").problems == []
    titles = {id: document["title"] for id, document in documents(collection).items()}
    assert titles == {"1": "acorn", "2": "oak", "brand-1": "Hana"}


def test_another_query_replaces_a_sync_only_when_named(collection, source):
    collection.sync(source.url, query="SELECT * FROM products;")
    with pytest.raises(dotori.DotoriError, match="--name query"):
        collection.sync(source.url, query="SELECT * FROM brands")
    assert len(collection) == 2
    collection.sync(source.url, query="SELECT * FROM brands", name="query")
    assert documents(collection) == source.documents("brands")


def test_a_dropped_sync_leaves_its_documents_for_good(collection, source):
    collection.sync(source.url, table="products")
    collection.drop_sync("products")
    assert collection.sync_status() == []
    source.run("DELETE FROM products")
    collection.sync(source.url, table="products")
    assert len(collection) == 2
    with pytest.raises(dotori.DotoriError, match='Did you mean "products"'):
        collection.drop_sync("product")


def test_a_sync_runs_once_at_a_time(collection, source, following):
    with following(source.url, table="products"):
        wait_for(lambda: 1 in collection)
        with pytest.raises(dotori.DotoriError, match="running already"):
            collection.sync(source.url, table="products")
        with pytest.raises(dotori.DotoriError, match="running already"):
            collection.drop_sync("products")


class Died(BaseException):
    pass


@pytest.mark.parametrize("step", ["claim", "stamp", "release", "save"])
@pytest.mark.parametrize("is_done", [False, True])
def test_dying_around_any_step_leaves_no_stray(collection, source, monkeypatch, step, is_done):
    real = getattr(SyncStore, step)

    def die(*arguments):
        if is_done:
            real(*arguments)
        raise Died

    collection.sync(source.url, table="products", cursor="version")
    source.run("DELETE FROM products WHERE id = 1", "INSERT INTO products VALUES (3, 'elm', 3)")
    with monkeypatch.context() as patch, pytest.raises(Died):
        patch.setattr(SyncStore, step, die)
        collection.sync(source.url, table="products", cursor="version")
    source.run("DELETE FROM products WHERE id = 3", "INSERT INTO products VALUES (1, 'acorn', 1)")
    collection.sync(source.url, table="products", cursor="version")
    assert documents(collection) == source.documents()
