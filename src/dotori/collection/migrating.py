"""Move a collection between its folder and a cluster."""

from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotori.collection import facade
from dotori.model.protocols import Progress, progress_of
from dotori.store.cluster import Cluster
from dotori.store.documents import DocumentStore

if TYPE_CHECKING:
    from dotori.operations.migrate_request import MigrateReport


def migrate(
    folder: str | PathLike[str], *, progress: Progress | None = None, **options: Any
) -> "MigrateReport":
    """Move a collection to a cluster's `store` and `index`, or back. See docs/deployment.md."""
    from dotori.operations.migrate import Indexes, migrate
    from dotori.operations.migrate_request import MigrateRequest

    report = progress_of(progress)

    def build(path: Path) -> int:
        report("Indexing", 0, None)
        with facade.open(path, create=False, progress=progress) as collection:
            return len(collection)

    request = MigrateRequest.of({"folder": folder, **options})
    return migrate(request, Indexes(_reach, build, _drop), report)


def _reach(cluster: Cluster) -> None:
    if cluster.index:
        from dotori.solr import Site

        with closing(Site.of(cluster, "")) as site:
            site.collections()


def _drop(cluster: Cluster, folder: Path) -> None:
    from dotori import solr

    with closing(DocumentStore(folder)) as store:
        solr.drop(cluster, store.identity)
