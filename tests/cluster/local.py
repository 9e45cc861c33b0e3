"""The development cluster: `./dev cluster [start|stop|status]`."""

import shutil
import sys

from tests.cluster.programs import HOME, ClusterError, install
from tests.cluster.servers import Postgres, SolrNode, ZooKeeper

DATA = HOME / "data"
POSTGRES = Postgres(DATA / "postgres", 15432)
ZOOKEEPER = ZooKeeper(DATA / "zookeeper", 12181)
SOLR_NODES = [SolrNode(DATA / f"solr{n}", 18982 + n, ZOOKEEPER) for n in (1, 2, 3)]
SERVERS = [POSTGRES, ZOOKEEPER, *SOLR_NODES]


def start(servers=SERVERS):
    """Start those that are not running."""
    install()
    for server in servers:
        server.launch()
    for server in servers:
        server.wait()


def stop(servers=SERVERS):
    """Once none is running, their data goes too."""
    for server in reversed(servers):
        server.stop()
    if not any(server.is_running() for server in SERVERS):
        shutil.rmtree(DATA, ignore_errors=True)


def main(action="start", *others):
    if action not in ("start", "stop", "status") or others:
        return "Usage: ./dev cluster [start|stop|status]"
    try:
        if action != "status":
            (start if action == "start" else stop)()
    except (ClusterError, OSError) as error:
        return str(error)
    for server in SERVERS:
        address = getattr(server, "url", f"port {server.port}")
        print(f"{server.folder.name:10} {address if server.is_running() else 'stopped'}")
    if action == "start":
        print(f"Logs are in {DATA}. `./dev cluster stop` ends the servers and erases their data.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
