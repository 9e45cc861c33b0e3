"""What the main process does in the background, for as long as it serves."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from dotori.collection import Collection
from dotori.server.options import ServeOptions
from dotori.server.writer import yield_to_searches
from dotori.tasks import Runner
from dotori.tasks.retraining import retraining


@contextmanager
def services(collections: Sequence[Collection], options: ServeOptions) -> Iterator[None]:
    """Embed new text behind the writes, retrain when that is due, and run tasks."""
    with ExitStack() as running:
        running.enter_context(retraining(collections))
        for collection in collections:
            # Closing the collection stops this thread.
            collection._parts.vectors.embed_in_background(yield_to_searches)
            runner = Runner(collection.folder, allow_private=options.allow_private_crawls)
            running.enter_context(runner)
        yield
