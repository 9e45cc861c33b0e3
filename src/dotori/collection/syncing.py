"""The part of the facade that follows databases."""

import logging
from threading import Event
from typing import TYPE_CHECKING, Any, cast

from dotori.model.protocols import Destination, Progress

if TYPE_CHECKING:
    from pathlib import Path

    from dotori.sync import SyncReport, SyncStatus

WARNINGS_PER_PASS = 5

log = logging.getLogger(__name__)


class Syncing:
    folder: "Path"
    _progress: Progress

    def sync(self, url: str, *, stop: Event | None = None, **options: Any) -> "SyncReport":
        """Make the collection equal a database's table or query. See docs/sync.md."""
        from dotori.sync import SyncReport, SyncRequest, passes
        from dotori.sync.report import include

        request = SyncRequest.of(options)
        report = SyncReport(request.label)
        for one in passes(cast(Destination, self), url, request, self._progress, stop):
            for remark in include(report, one)[:WARNINGS_PER_PASS]:
                log.warning("%s", remark)
        return report

    def sync_status(self, url: str | None = None) -> "list[SyncStatus]":
        """How far behind each sync is. With a URL, PostgreSQL is asked too."""
        from dotori.sync import status

        return status(self.folder, url)

    def drop_sync(self, name: str, url: str | None = None, *, keep_slot: bool = False) -> None:
        """Forget a sync, and drop its replication slot. Its documents stay."""
        from dotori.sync import drop

        drop(self.folder, str(name), url, keep_slot)
