"""Report on a collection's syncs, and end one."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import Timeout
from xxhash import xxh3_64_hexdigest

from dotori.model.errors import InvalidRequest, NotFound
from dotori.store.locks import Lock, lock_of
from dotori.store.syncs import SyncState, SyncStore
from dotori.sync.address import Address
from dotori.sync.postgres.slot import Slot
from dotori.sync.report import SyncStatus
from dotori.sync.source import Source
from dotori.tables.names import hint


def status(folder: Path, url: str | None) -> list[SyncStatus]:
    address = Address(url) if url else None
    with closing(SyncStore(folder)) as store:
        return [
            SyncStatus(
                name=name,
                source=state.source,
                way=state.way,
                documents=store.count(name),
                synced_at=state.synced_at,
                lag_seconds=state.synced_at and max(time.time() - state.synced_at, 0),
                slot=state.slot,
                lag_bytes=_unread_bytes(state, address),
            )
            for name, state in store.all().items()
        ]


def drop(folder: Path, name: str, url: str | None, keep_slot: bool) -> None:
    with exclusively(folder, name), closing(SyncStore(folder)) as store:
        states = store.all()
        if (state := states.get(name)) is None:
            raise NotFound(f'The collection has no sync "{name}".{hint(name, list(states))}')
        if state.slot and not keep_slot:
            if not url or str(address := Address(url)) != state.source:
                raise InvalidRequest(
                    f"Give the URL of {state.source}, so that the slot {state.slot} can be "
                    "dropped. If that server is gone, give --keep-slot."
                )
            with closing(Source(address)) as source:
                Slot(source, state.slot).drop()
        store.drop(name)


@contextmanager
def exclusively(folder: Path, name: str) -> Iterator[Lock]:
    lock = lock_of(folder, f"sync-{xxh3_64_hexdigest(name.encode(errors='replace'))}")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        raise InvalidRequest(f'The sync "{name}" is running already. Stop it first.') from None
    with held:
        yield lock


def _unread_bytes(state: SyncState, address: Address | None) -> int | None:
    if not (state.slot and address and str(address) == state.source):
        return None
    with closing(Source(address)) as source:
        slot = Slot(source, state.slot)
        acknowledged = slot.acknowledged()
        return None if acknowledged is None else max(slot.end_of_log() - acknowledged, 0)
