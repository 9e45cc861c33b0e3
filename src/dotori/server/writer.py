"""The one writer. It lives in the main process, so that no write holds a searching worker's GIL."""

import os
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import AuthenticationError, current_process
from multiprocessing.connection import Client, Connection, Listener
from typing import Any, NamedTuple

import anyio

from dotori.collection import Collection
from dotori.model.errors import DotoriError
from dotori.server.errors import NotReady

CONCURRENT_WRITES = 32
NICENESS = 10


class Write(NamedTuple):
    """A call of `change(collection, *arguments, **options)`."""

    collection: str
    change: Callable[..., Any]
    arguments: tuple[Any, ...]
    options: Mapping[str, Any]


def yield_to_searches() -> None:
    """Lower the priority of this thread, and of those that it starts."""
    if hasattr(os, "nice"):
        os.nice(NICENESS)


@contextmanager
def accepting_writes(collections: Mapping[str, Collection]) -> Iterator[str]:
    """Give the address at which workers hand in writes. Those under way finish before the end."""
    with (
        ThreadPoolExecutor(CONCURRENT_WRITES, "dotori-writer", yield_to_searches) as pool,
        Listener(authkey=current_process().authkey, backlog=1_024) as listener,
    ):

        def accept() -> None:
            with suppress(OSError):
                while True:
                    with suppress(AuthenticationError, ConnectionError, EOFError):
                        pool.submit(_answer, listener.accept(), collections)

        threading.Thread(target=accept, name="dotori-listener", daemon=True).start()
        yield str(listener.address)


def _answer(connection: Connection, collections: Mapping[str, Collection]) -> None:
    with connection:
        name, change, arguments, options = connection.recv()
        try:
            connection.send((change(collections[name], *arguments, **options), None))
        except DotoriError as error:
            connection.send((None, error))
        except Exception:
            connection.send((None, RuntimeError(traceback.format_exc())))


class WriterClient:
    def __init__(self, address: str) -> None:
        self._address = address
        # Writes that wait must not use up the threads on which searches run.
        self._threads = anyio.CapacityLimiter(CONCURRENT_WRITES)

    async def run(self, write: Write) -> Any:
        outcome, error = await anyio.to_thread.run_sync(self._ask, write, limiter=self._threads)
        if error:
            raise error
        return outcome

    def _ask(self, write: Write) -> Any:
        try:
            with Client(self._address, authkey=current_process().authkey) as connection:
                connection.send(write)
                return connection.recv()
        except (OSError, EOFError) as error:
            raise NotReady("The writer has stopped. Send this again after a restart.") from error
