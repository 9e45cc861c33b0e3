"""A test that needs a real server runs under `--cluster`, and only such tests do."""

import secrets
import shutil
import socket
from contextlib import closing, contextmanager, nullcontext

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


@contextmanager
def _new_database(postgres):
    import psycopg

    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{postgres.url.rpartition('/')[0]}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url(postgres):
    """Of a new, empty database."""
    with _new_database(postgres) as url:
        yield url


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


@pytest.fixture(scope="session")
def on_solr(postgres, solr_urls):
    """`with on_solr(folder):` makes the folder name a new collection on the cluster."""
    from dotori import solr
    from dotori.store import cluster
    from dotori.store.documents import DocumentStore

    @contextmanager
    def placing(folder, shards=2, replicas=1):
        name = f"test_{secrets.token_hex(4)}"
        layout = {"shards": shards, "replicas": replicas}
        place = cluster.Cluster(name=name, store=url, index=solr_urls, **layout)
        cluster.create(folder, place)
        with closing(DocumentStore(folder)) as store:
            identity = store.identity
        try:
            yield folder
        finally:
            solr.drop(place, identity)

    with _new_database(postgres) as url:
        yield placing


@pytest.fixture(
    scope="module", params=["embedded", pytest.param("solr", marks=pytest.mark.cluster)]
)
def on_either_index(request):
    """Like `on_solr`, for a test that is to pass on both indexes."""
    if request.param == "solr":
        return request.getfixturevalue("on_solr")
    return lambda folder, **layout: nullcontext(folder)


@pytest.fixture
def solr_nodes(local_cluster, solr_urls):
    """Nodes to `stop`, which kills them, and to `start`. All are running again afterwards."""
    yield local_cluster.SOLR_NODES
    local_cluster.start(local_cluster.SOLR_NODES)
