"""Make one pass over a source, or one after another."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from threading import Event

from dotori.model.errors import InvalidRequest, StorageError, SyncFailed
from dotori.model.protocols import Destination, Progress
from dotori.store.locks import is_lost
from dotori.store.syncs import SyncStore
from dotori.sync.address import Address
from dotori.sync.managing import exclusively
from dotori.sync.passing import Sync, survey
from dotori.sync.report import SyncReport
from dotori.sync.request import SyncRequest
from dotori.sync.source import Source, Unreachable

LONGEST_PAUSE = 30

log = logging.getLogger(__name__)


def check(url: str, request: SyncRequest) -> None:
    """Raise what a first pass would, if the source cannot be read as asked."""
    with closing(Source(Address(url))) as source:
        survey(source, request)


def passes(
    destination: Destination, url: str, request: SyncRequest, progress: Progress, stop: Event | None
) -> Iterator[SyncReport]:
    """Report each pass. A sync that follows goes on until `stop` is set, and outlasts failures."""
    stop = stop or Event()
    has_passed = is_known = False
    failures = 0
    with closing(Source(Address(url))) as source:
        while True:
            with ExitStack() as held:
                try:
                    # On a cluster, the lock is lost with the connection to the store.
                    lock = held.enter_context(exclusively(destination.folder, request.label))
                    store = held.enter_context(closing(SyncStore(destination.folder)))
                    sync = Sync(destination, store, source, request, progress)
                    is_known = sync.has_ever_connected
                    while not is_lost(lock):
                        due = time.monotonic() + request.interval
                        yield sync.run()
                        has_passed, failures = True, 0
                        request = request.model_copy(update={"full": False})
                        if not request.follow or stop.wait(max(due - time.monotonic(), 0)):
                            return
                except (SyncFailed, InvalidRequest, StorageError) as error:
                    # What has never worked is likely to be a mistake, which waiting will not mend.
                    is_outage = is_known and isinstance(error, Unreachable)
                    if not (request.follow and (has_passed or is_outage)):
                        raise
                    pause = min(request.interval * 2 ** min(failures, 20), LONGEST_PAUSE)
                    failures += 1
                    log.warning("%s Trying again in %.3g s.", error, pause)
                    if stop.wait(pause):
                        return
