"""A test that needs a real server runs under `--cluster`, and only such tests do."""

import secrets
import shutil
import socket

import pytest


def pytest_addoption(parser):
    parser.addoption("--cluster", action="store_true", help="test on PostgreSQL and Solr")


def pytest_configure(config):
    config.addinivalue_line("markers", "cluster: runs only with --cluster")


def pytest_collection_modifyitems(config, items):
    kept, left = [], []
    for item in items:
        needs_servers = "local_cluster" in item.fixturenames or item.get_closest_marker("cluster")
        (kept if bool(needs_servers) == config.option.cluster else left).append(item)
    config.hook.pytest_deselected(items=left)
    items[:] = kept


@pytest.fixture(scope="session")
def local_cluster():
    """Servers start when a test first needs them. Those that were running before stay."""
    from tests.cluster import local

    stopped = [server for server in local.SERVERS if not server.is_running()]
    local.install()
    yield local
    local.stop(stopped)


@pytest.fixture(scope="session")
def postgres(local_cluster):
    """The shared server. A test that stops its server takes `own_postgres`."""
    local_cluster.start([local_cluster.POSTGRES])
    return local_cluster.POSTGRES


@pytest.fixture
def postgres_url(postgres):
    """Of a new, empty database."""
    import psycopg

    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{postgres.url.rpartition('/')[0]}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def own_postgres(local_cluster):
    """A server to `stop`, `crash`, `start` or `restart`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = local_cluster.Postgres(local_cluster.HOME / f"postgres{port}", port)
    server.start()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


@pytest.fixture(scope="session")
def solr_urls(local_cluster):
    local_cluster.start([local_cluster.ZOOKEEPER, *local_cluster.SOLR_NODES])
    return tuple(node.url for node in local_cluster.SOLR_NODES)


@pytest.fixture
def solr_nodes(local_cluster, solr_urls):
    """Nodes to `stop`, which kills them, and to `start`. All are running again afterwards."""
    yield local_cluster.SOLR_NODES
    local_cluster.start(local_cluster.SOLR_NODES)
