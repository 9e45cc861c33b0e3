"""A site that keeps a crawl running for as long as a test needs, and ways to watch the crawl."""

import threading
from pathlib import Path

from tests.crawl.conftest import Site


class HeldSite(Site):
    """Its last page does not answer until `release` is set."""

    PAGES = 6

    def __init__(self):
        super().__init__("127.0.0.1")
        self.reached, self.release = threading.Event(), threading.Event()
        self.tree("/a", "/b", "/c", "/d")
        self.page("/d", "/last")
        self.routes["/last"] = self._last

    def _last(self, request):
        self.reached.set()
        self.release.wait()
        return self.html("The last page")

    def close(self):
        self.release.set()
        self.stop()


def processes_of(task_id):
    """The ids of the live processes that work on a task. Linux only."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if task_id.encode() in path.read_bytes().split(b"\0"):
                found.append(int(path.parent.name))
        except OSError:
            continue
    return found
