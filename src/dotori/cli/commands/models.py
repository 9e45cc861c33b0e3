"""dotori models"""

from typing import TYPE_CHECKING, Any

import dotori
from dotori.cli.options import AsJson, Folder
from dotori.cli.output import print_json, say

if TYPE_CHECKING:
    from dotori.learn.listing import KeptVersion


def command(folder: Folder, as_json: AsJson = False) -> None:
    """List the kept versions of the recommender and of the search ranker."""
    with dotori.open(folder, create=False) as collection:
        models = collection.models()
    if as_json:
        print_json(models)
        return
    for kept in models.recommender:
        _print("recommender", kept, f"{kept.report.default}, from {kept.report.events:,} events")
    for ranker in models.ranker:
        _print("ranker", ranker, ranker.report.message)
    for name in models.rolled_back:
        say(f"The {name} was rolled back. Retraining leaves it so until: dotori train {folder}")
    if not models.latest:
        say(f"Nothing is trained yet. Run: dotori train {folder}")


def _print(name: str, kept: "KeptVersion[Any]", summary: str) -> None:
    when = f"{kept.promoted_at.astimezone():%Y-%m-%d %H:%M}"
    say(f"{name:11} {kept.version:3} {'live' if kept.live else '':4}  {when}  {summary}")
