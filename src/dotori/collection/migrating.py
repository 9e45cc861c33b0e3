"""Move a collection between its folder and a cluster."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotori.collection import facade
from dotori.model.protocols import Progress, silent
from dotori.store.cluster import Cluster

if TYPE_CHECKING:
    from dotori.operations.migrate_request import MigrateReport


def migrate(
    folder: str | PathLike[str], *, progress: Progress = silent, **options: Any
) -> "MigrateReport":
    """Move a collection to a cluster's `store` and `index`, or back. See docs/deployment.md."""
    from dotori.operations.migrate import Indexes, migrate
    from dotori.operations.migrate_request import MigrateRequest

    def build(path: Path) -> int:
        with facade.open(path, create=False, progress=progress) as collection:
            return len(collection)

    request = MigrateRequest.of({"folder": folder, **options})
    return migrate(request, Indexes(build, _drop_index), progress)


def _drop_index(cluster: Cluster) -> None:
    if cluster.index:
        from dotori import solr

        solr.drop(cluster)
