"""On a cluster, the runners that do not lead help with the crawl that the leader runs."""

import sys
from contextlib import suppress
from pathlib import Path

import dotori
from dotori.crawl import CrawlRequest, Network
from dotori.crawl.sharing import SharedCrawl
from dotori.model.errors import DotoriError
from dotori.model.protocols import silent
from dotori.store.tasks import TaskStore
from dotori.tasks.attachments import Attachments
from dotori.tasks.worker import begin


def main() -> None:
    """It helps until its runner ends it. Whatever goes wrong here, the leader does without."""
    begin()
    folder, id, network = Path(sys.argv[1]), sys.argv[2], Network(sys.argv[3] == "private")
    with suppress(DotoriError), dotori.open(folder, create=False) as collection:
        if task := TaskStore(folder).get(id):
            request = CrawlRequest.of(Attachments(folder).options_of(task))
            SharedCrawl(collection, request, network).help(lambda: False, silent)
