"""An index as a whole, which follows the store. There is an embedded one, and one in Solr."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from dotori.model.protocols import Progress
from dotori.model.retrieval import Snapshot

Outcome = TypeVar("Outcome")


class Index(Protocol):
    def snapshot(self) -> Snapshot:
        """The same object until anyone publishes another state."""

    def healing(
        self, work: Callable[[], Outcome], flag: Callable[[Outcome], None] | None = None
    ) -> Outcome:
        """Do some work with the index. If that finds it damaged, rebuild it and try again.

        With a `flag`, the work may do without a part that is out of reach, and is then flagged.
        """

    def recover(self) -> None:
        """Finish what a crash interrupted. Work that another process has in hand is left to it."""

    def catch_up(self, progress: Progress = ..., more_is_coming: Callable[[], bool] = ...) -> None:
        """Index the store's latest changes."""

    def announce(self) -> None:
        """Give every reader a new snapshot, on which it reads the settings and signals again."""

    def merge(self) -> None: ...

    def follow_settings(self, progress: Progress = ...) -> None:
        """Rebuild if the analyser has changed. The old index serves until the new one is whole."""

    def rebuild(self, progress: Progress = ...) -> None: ...

    def close(self) -> None: ...
