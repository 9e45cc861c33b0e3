"""Follow a PostgreSQL table through its log.

The log only says which keys changed, and their rows are then read as polling reads them. So both
ways give the same documents, large and generated columns need no care, and a change may be applied
twice, or on top of a snapshot that holds it already.
"""

import time
from collections.abc import Callable, Sequence

from dotori.model.errors import InvalidRequest, SyncFailed
from dotori.store.syncs import SyncState
from dotori.sync.mirror import Mirror
from dotori.sync.postgres.catalog import Relation, is_published
from dotori.sync.postgres.pgoutput import Changes, TextKey
from dotori.sync.postgres.slot import Slot
from dotori.sync.report import note
from dotori.sync.rows import Key
from dotori.sync.source import Source, verbatim

MESSAGES_PER_BATCH = 50_000
VISIBILITY_SECONDS = 30


class Replication:
    """One pass. `save` makes the state durable."""

    def __init__(
        self,
        source: Source,
        relation: Relation,
        publication: str | None,
        mirror: Mirror,
        state: SyncState,
        save: Callable[[], None],
    ) -> None:
        self._source = source
        self._relation = relation
        self._publication = publication
        self._mirror = mirror
        self._state = state
        self._save = save
        self._slot = Slot(source, str(state.slot))

    def run(self) -> None:
        if not self._can_resume():
            self._start()
        end = self._slot.end_of_log()
        while (self._state.position or 0) < end:
            self._apply_batch(end)

    def _can_resume(self) -> bool:
        if self._state.position is None:
            return False
        publication = self._publication or self._slot.name
        if self._is_slot_intact() and is_published(self._source, publication, self._relation):
            return True
        note(
            self._mirror.report,
            "The slot no longer holds every change since the last pass, so all rows were read.",
        )
        return False

    def _is_slot_intact(self) -> bool:
        """It is ahead of a collection that was restored from a backup."""
        acknowledged = self._slot.acknowledged()
        return acknowledged is not None and acknowledged <= (self._state.position or 0)

    def _start(self) -> None:
        check_publication(self._source, self._publication, self._relation)
        self._state.position = None
        self._save()
        self._slot.create(self._relation, self._publication)
        position = self._slot.acknowledged()
        self._mirror.copy_all()
        self._state.position = position
        self._save()

    def _apply_batch(self, end: int) -> None:
        changes = Changes(self._relation.members, self._mirror.rows.columns.key)
        publication = self._publication or self._slot.name
        for message in self._slot.peek(publication, end, MESSAGES_PER_BATCH):
            changes.read(message)
        if not self._is_slot_intact():
            raise SyncFailed(
                f"Something else is reading the slot {self._slot.name}, such as a copy of this "
                "collection. Stop one of the two."
            )
        self._await(changes.transactions)
        if changes.needs_snapshot:
            self._mirror.copy_all()
        elif changes.keys:
            self._mirror.refresh(self._typed(list(changes.keys)))
        # Passing over other tables' changes too lets the server free its log.
        is_last = changes.messages < MESSAGES_PER_BATCH
        self._state.position = max(changes.end or 0, end if is_last else 0)
        self._save()
        self._slot.acknowledge(self._state.position)

    def _await(self, transactions: Sequence[int]) -> None:
        deadline = time.monotonic() + VISIBILITY_SECONDS
        while transactions and not self._slot.are_visible(transactions):
            if time.monotonic() > deadline:
                raise SyncFailed(
                    f"{self._source.address} has logged a commit that it does not show yet. "
                    "Check its synchronous standbys."
                )
            time.sleep(0.05)

    def _typed(self, keys: Sequence[TextKey]) -> list[Key]:
        """Keys as a query gives them, so that a deleted row's id is spelled as it was before."""
        types = [self._relation.types[name] for name in self._mirror.rows.columns.key]
        parts = {f"part{at}": list(part) for at, part in enumerate(zip(*keys, strict=True))}
        casts = (
            f"CAST(unnest(CAST(:{part} AS text[])) AS {verbatim(kind)})"
            for part, kind in zip(parts, types, strict=True)
        )
        return list(map(tuple, self._source.ask(f"SELECT {', '.join(casts)}", **parts)))


def check_publication(source: Source, publication: str | None, relation: Relation) -> None:
    if publication and not is_published(source, publication, relation):
        raise InvalidRequest(
            f'There is no publication "{publication}" of every change to {relation.name}. Make '
            f"one with no options: CREATE PUBLICATION {publication} FOR TABLE {relation.name}"
        )
