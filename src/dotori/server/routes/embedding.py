"""Embed new text behind the writes. `embed` itself is a task, so there are no routes here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from dotori.collection import Collection
from dotori.server.options import ServeOptions
from dotori.server.routing import new_router
from dotori.server.writer import yield_to_searches

router = new_router("Tasks")


@contextmanager
def service(collections: Mapping[str, Collection], options: ServeOptions) -> Iterator[None]:
    """Closing a collection stops its thread."""
    for collection in collections.values():
        collection._parts.vectors.embed_in_background(yield_to_searches)
    yield
