"""A logical replication slot, used through plain SQL. Places in the log are whole numbers."""

from collections.abc import Iterator, Sequence

from sqlalchemy import text

from dotori.sync.postgres.catalog import Relation, quoted
from dotori.sync.source import Source, verbatim


class Slot:
    """The publication that a sync makes for itself has the slot's name."""

    def __init__(self, source: Source, name: str) -> None:
        self.name = name
        self._source = source

    def create(self, relation: Relation, publication: str | None) -> None:
        """Start afresh. This waits for the transactions that are open, so none is half seen."""
        self.drop()
        if publication is None:
            create = f"CREATE PUBLICATION {quoted(self.name)} FOR TABLE {relation.name}"
            self._source.ask(verbatim(create))
        create = "SELECT pg_create_logical_replication_slot(:name, 'pgoutput')"
        self._source.ask(create, name=self.name)

    def drop(self) -> None:
        self._source.ask(
            """SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots
            WHERE slot_name = :name""",
            name=self.name,
        )
        self._source.ask(f"DROP PUBLICATION IF EXISTS {quoted(self.name)}")

    def acknowledged(self) -> int | None:
        """Where reading would begin. None if the slot is gone, or has lost its part of the log."""
        found = self._source.ask(
            """SELECT CAST(confirmed_flush_lsn - '0/0' AS bigint) FROM pg_replication_slots
            WHERE slot_name = :name AND database = current_database() AND wal_status <> 'lost'""",
            name=self.name,
        )
        return found[0][0] if found else None

    def end_of_log(self) -> int:
        return int(self._source.ask("SELECT pg_current_wal_flush_lsn() - '0/0'")[0][0])

    def peek(self, publication: str, until: int, limit: int) -> Iterator[bytes]:
        """Messages, up to the commit at which there are `limit`. They stay in the slot."""
        statement = text(
            """SELECT data FROM pg_logical_slot_peek_binary_changes(
                :name, CAST(:until AS pg_lsn), :limit,
                'proto_version', '1', 'publication_names', :publication
            )"""
        ).bindparams(
            name=self.name, until=_lsn(until), limit=limit, publication=quoted(publication)
        )
        return (bytes(data) for (data,) in self._source.stream(statement))

    def acknowledge(self, position: int) -> None:
        advance = "SELECT pg_replication_slot_advance(:name, CAST(:position AS pg_lsn))"
        self._source.ask(advance, name=self.name, position=_lsn(position))

    def are_visible(self, transactions: Sequence[int]) -> bool:
        """A commit is in the log before queries see it: for long, if it waits for a standby."""
        ((snapshot,),) = self._source.ask("SELECT CAST(pg_current_snapshot() AS text)")
        _, first_unfinished, others = snapshot.split(":")
        # The log has only the low 32 bits of a transaction's number, and those wrap around.
        running = {int(number) % 2**32 for number in others.split(",") if number}
        return all(
            number not in running and (number - int(first_unfinished)) % 2**32 >= 2**31
            for number in transactions
        )


def _lsn(position: int) -> str:
    return f"{position >> 32:X}/{position % 2**32:X}"
