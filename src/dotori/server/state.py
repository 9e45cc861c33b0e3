"""What the main process hands to each worker, and what a worker opens from it."""

import gc
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from starlette.requests import HTTPConnection

import dotori
from dotori.collection import Collection
from dotori.model.documents import flatten
from dotori.server.access.rates import RateLimiter
from dotori.server.options import ServeOptions
from dotori.server.turns import Turns
from dotori.server.writer import WriterClient
from dotori.store.keys import KeyStore


@dataclass(frozen=True)
class Deployment:
    options: ServeOptions
    folders: Mapping[str, Path]
    scratch: Path
    """A temporary folder that lasts as long as the server."""
    metrics_folder: Path
    writer_address: str
    rates: RateLimiter
    admin_digest: str | None
    """Of the admin key from the environment. Otherwise the first folder holds the digest."""
    allowed_hosts: tuple[str, ...]
    salt: bytes = field(default_factory=secrets.token_bytes)
    """Of visitors' names in the log. It is never stored."""


class Served(NamedTuple):
    name: str
    collection: Collection
    keys: KeyStore


class Worker:
    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        self.options = deployment.options
        self.writer = WriterClient(deployment.writer_address)
        self.served = {
            name: Served(name, dotori.open(folder, create=False), KeyStore(folder))
            for name, folder in deployment.folders.items()
        }
        self.turns = Turns()
        self.is_warm = False

    def admin_digest(self) -> str | None:
        return self.deployment.admin_digest or next(iter(self.served.values())).keys.admin_digest()

    def warm_up(self) -> None:
        """Load the analyser and the kernels, so that no visitor waits for them."""
        try:
            filled = [each.collection for each in self.served.values() if len(each.collection)]
            for collection in filled:
                _rehearse(collection)
            if not filled:
                with dotori.open(mkdtemp(dir=self.deployment.scratch)) as stand_in:
                    stand_in.add([{"id": "1", "title": "도토리 acorn"}])
                    _rehearse(stand_in)
        finally:
            # A full collection would otherwise walk all the libraries' objects, and stall a reply.
            gc.collect()
            gc.freeze()
            self.is_warm = True

    def close(self) -> None:
        for served in self.served.values():
            served.collection.close()
            served.keys.close()


def _rehearse(collection: Collection) -> None:
    for document in islice(collection, 1):
        words = " ".join(str(value)[:30] for _, value in islice(flatten(document), 5))
        collection.search(f"{words} 도토리", syntax="plain", filter="id != ''", log=False).to_dict()


def worker_of(request: HTTPConnection) -> Worker:
    worker: Worker = request.state.worker
    return worker
