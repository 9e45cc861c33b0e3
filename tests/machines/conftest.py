"""Two folders that name one collection stand for two machines. These tests need no Solr."""

import shutil
from contextlib import closing

import pytest

import dotori
from dotori.store import cluster
from tests.tasks.scenery import HeldSite


@pytest.fixture
def here(tmp_path, postgres_url):
    folder = tmp_path / "here/shop"
    cluster.create(folder, cluster.Cluster(name="shop", store=postgres_url, index=()))
    return folder


@pytest.fixture
def there(tmp_path, here):
    (folder := tmp_path / "there/shop").mkdir(parents=True)
    shutil.copy(here / cluster.CLUSTER_FILE, folder)
    return folder


@pytest.fixture
def collection(here):
    with dotori.open(here) as opened:
        yield opened


@pytest.fixture
def cut_off(postgres_url):
    """End the connections that hold locks, as a network's failure would."""
    import psycopg

    def cut():
        with psycopg.connect(postgres_url) as connection:
            connection.execute(
                """SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'
                AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
            )

    return cut


@pytest.fixture
def site():
    with closing(HeldSite()) as started:
        yield started
