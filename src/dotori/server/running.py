"""Start a server's parts in order, and stop them in reverse."""

import os
import socket
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import dotori
from dotori.model.errors import InvalidRequest
from dotori.model.page import PICTURES_FOLDER
from dotori.server.access.rates import RateLimiter
from dotori.server.memory import returning_memory
from dotori.server.options import ServeOptions
from dotori.server.services import services
from dotori.server.state import Deployment
from dotori.server.supervisor import Supervisor
from dotori.server.writer import accepting_writes
from dotori.store.keys import KeyStore, digest_of, new_secret
from dotori.store.shared import files_of

ADMIN_KEY_VARIABLE = "DOTORI_ADMIN_KEY"

# Counters are mapped files, and a write to one on a full disk would end the worker.
_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


class Listening(NamedTuple):
    url: str
    names: list[str]
    new_admin_key: str | None
    """Set if one was generated just now. It cannot be shown again."""


def serve(folders: Iterable[Path], announce: Callable[[Listening], None], **settings: Any) -> None:
    """Serve until SIGINT or SIGTERM. Call it on the main thread."""
    options = ServeOptions.of({"folders": folders, **settings})
    named = _named(options.folders)
    admin_digest = _admin_digest_from_environment()
    with returning_memory(), ExitStack() as stack:
        listener = stack.enter_context(_listen(options.host, options.port))
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="dotori-")))
        metrics = Path(stack.enter_context(TemporaryDirectory(prefix="dotori-", dir=_MEMORY)))
        collections = {name: stack.enter_context(dotori.open(path)) for name, path in named.items()}
        stores = [stack.enter_context(KeyStore(path)) for path in named.values()]
        for path in named.values():
            files_of(path).fetch_below(path / PICTURES_FOLDER)
        stack.enter_context(services(list(collections.values()), options))
        writer = stack.enter_context(accepting_writes(collections))
        rates = RateLimiter(options.rate_limit)
        deployment = Deployment(
            options, named, scratch, metrics, writer, rates, admin_digest, _hosts(options, listener)
        )
        supervisor = Supervisor(deployment, listener)
        new_key = None if admin_digest else _ensure_admin_key(stores)
        announce(Listening(_url(listener), list(named), new_key))
        supervisor.run()


def _named(folders: Iterable[Path]) -> Mapping[str, Path]:
    named: dict[str, Path] = {}
    for folder in folders:
        path = Path(os.path.abspath(folder))  # noqa: PTH100  A link keeps its name.
        if named.setdefault(path.name, path) != path:
            raise InvalidRequest(
                f'{named[path.name]} and {path} would both be served as "{path.name}". Rename one.'
            )
    return named


def _admin_digest_from_environment() -> str | None:
    if not (key := os.environ.get(ADMIN_KEY_VARIABLE, "").strip()):
        return None
    if not (key.isascii() and key.isprintable()):
        raise InvalidRequest(f"{ADMIN_KEY_VARIABLE} must be ASCII, since it travels in a header.")
    return digest_of(key)


def _ensure_admin_key(stores: list[KeyStore]) -> str | None:
    """Folders with no admin key get the first one found, or else a new one, which is returned."""
    digests = [store.admin_digest() for store in stores]
    new_key = new_secret("admin")
    shared = next(filter(None, digests), digest_of(new_key))
    for store, digest in zip(stores, digests, strict=True):
        if digest is None:
            store.set_admin_digest(shared)
    return None if any(digests) else new_key


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2_048)
    except (OSError, TypeError) as error:
        raise InvalidRequest(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from None
    # Connections inherit this. Without it, each reply's body waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _hosts(options: ServeOptions, listener: socket.socket) -> tuple[str, ...]:
    """A server that other machines can reach has names that only its operator could list."""
    is_private = ip_address(listener.getsockname()[0]).is_loopback
    return options.allow_host or (() if is_private else ("*",))


def _url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
