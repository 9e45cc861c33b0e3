"""Index a long write on a second thread, while the first is still filling the store."""

import threading
import time
from contextlib import suppress

from dotori.index.embedded import POLL_SECONDS
from dotori.model.index import Index
from dotori.model.protocols import Progress

# The write lock is given up when the source stalls, and now and then when it does not. That
# makes a stream's documents searchable, and lets other writers in.
_STALL_SECONDS = 2.0
_TURN_SECONDS = 15.0


class Follower:
    def __init__(self, index: Index, progress: Progress) -> None:
        self._index = index
        self._progress = progress
        self._news = threading.Event()
        self._finished = False
        self._thread: threading.Thread | None = None
        self._turn_ends = 0.0

    def committed(self) -> None:
        """A batch is in the store, and more may follow."""
        self._news.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="dotori-indexer", daemon=True)
            self._thread.start()

    def finish(self, wait: bool) -> None:
        self._finished = True
        self._news.set()
        if wait and self._thread:
            self._thread.join()

    def _run(self) -> None:
        # The writer catches up by itself at the end, and then meets any error in its own thread.
        with suppress(Exception):
            while not self._finished and self._news.wait():
                self._turn_ends = time.monotonic() + _TURN_SECONDS
                self._index.catch_up(self._progress, self._more_is_coming)
                time.sleep(0 if self._finished else 4 * POLL_SECONDS)

    def _more_is_coming(self) -> bool:
        if time.monotonic() > self._turn_ends:
            self._news.set()
            return False
        if not self._news.wait(0 if self._finished else _STALL_SECONDS):
            return False
        self._news.clear()
        return True
