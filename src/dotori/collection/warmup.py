"""Compile all of the text index's kernels on first use, so that no later search has to wait."""

import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from dotori.model.errors import StorageError
from dotori.native import cache_folder

if TYPE_CHECKING:
    from dotori.collection.facade import Collection


@cache
def warm_up(new_collection: Callable[[Path], "Collection"]) -> None:
    others = "-".join(cache_folder(f"dotori.{name}").name for name in ("analysis", "results"))
    done = cache_folder("dotori.index") / f"warm-{others}"
    # With no room for a cache or a scratch folder, each kernel compiles when it is needed.
    with suppress(OSError, StorageError):
        if not done.exists():
            done.parent.mkdir(parents=True, exist_ok=True)
            with (
                tempfile.TemporaryDirectory(dir=done.parent) as folder,
                closing(new_collection(Path(folder))) as collection,
            ):
                _exercise(collection)
            done.touch()


def _exercise(collection: "Collection") -> None:
    collection.configure({"synonyms": [["acorn", "oak nut"]]})
    collection.add([{"id": n, "title": "ripe acorn", "size": n} for n in range(2)])
    collection.delete([0])
    collection.search("ripe acorm", explain=True).to_dict()
    collection.search('"ripe acorn" ac*', match="all", filter="size > 0", facets=["size"]).to_dict()
