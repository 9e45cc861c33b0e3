from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from tests.sync.databases import PRODUCTS, Database

ON_CLUSTER = pytest.mark.cluster


@pytest.fixture
def sqlite(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/source.db")
    database.run("PRAGMA journal_mode = WAL")
    database.run(PRODUCTS)
    return database


@pytest.fixture
def postgresql(postgres_url):
    database = Database(postgres_url)
    database.run(PRODUCTS)
    yield database
    for slot in database.slots():
        database.run("SELECT pg_drop_replication_slot(:slot)", slot=slot)


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=ON_CLUSTER)])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def following(collection):
    """Follow on a thread while the block runs. Gives the future of the report."""

    @contextmanager
    def follow(url, **options):
        stop = Event()
        options = {"follow": True, "interval": 0.02, "stop": stop} | options
        with ThreadPoolExecutor() as pool:
            future = pool.submit(collection.sync, url, **options)
            try:
                yield future
            finally:
                stop.set()
        future.result()

    return follow
