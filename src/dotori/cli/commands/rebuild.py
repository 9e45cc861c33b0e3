"""dotori rebuild: build the index again."""

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, progress_bars, say


def command(folder: Folder, as_json: AsJson = False) -> None:
    """Build the index again from the store. The old one serves meanwhile."""
    with (
        progress_bars() as progress,
        dotori.open(folder, create=False, progress=progress) as collection,
    ):
        collection.rebuild()
        documents = len(collection)
    if as_json:
        print_json({"documents": documents})
    else:
        say(f"Rebuilt the index. Documents: {documents:,}.")
