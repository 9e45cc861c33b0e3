"""Index what a writer left behind, because it died or because Solr was down."""

import logging
import threading
from collections.abc import Callable
from weakref import WeakMethod

log = logging.getLogger("dotori")

WATCH_SECONDS = 5.0


class Watch:
    """Calls a method now and then, until it is stopped or the method's object is dropped."""

    def __init__(self, look: Callable[[], None]) -> None:
        self._look = WeakMethod(look)
        self._stopped = threading.Event()
        threading.Thread(target=self._run, name="dotori-solr-watch", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(WATCH_SECONDS) and (look := self._look()):
            try:
                look()
            except Exception as error:
                # Requests report the same trouble, to someone who is listening.
                log.debug("The index cannot catch up yet. %s", error)
            del look
