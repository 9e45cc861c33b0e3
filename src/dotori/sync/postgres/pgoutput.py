"""Read which keys changed from the messages of PostgreSQL's `pgoutput` plugin, in its version 1."""

from collections.abc import Container, Sequence
from struct import Struct

_UINT16, _UINT32, _UINT64 = Struct("!H"), Struct("!I"), Struct("!Q")

TextKey = tuple[str, ...]


class Changes:
    """The whole transactions of one reading of a slot, as far as they touch some tables."""

    def __init__(self, tables: Container[int], key: Sequence[str]) -> None:
        self.keys: dict[TextKey, None] = {}
        self.needs_snapshot = False
        """Rows changed that no key names, as by TRUNCATE."""
        self.transactions: list[int] = []
        self.end: int | None = None
        """Where the last of them ends in the log."""
        self.messages = 0
        self._tables = tables
        self._key = key
        self._columns: dict[int, list[str]] = {}

    def read(self, data: bytes) -> None:
        self.messages += 1
        message = _Message(data)
        match message.take(1):
            case b"B":
                message.take(16)  # Its commit's place and time.
                self.transactions.append(message.number(_UINT32))
            case b"C":
                message.take(9)  # Flags, and where the commit starts.
                self.end = message.number(_UINT64)
            case b"R":
                self._read_relation(message)
            case b"I" | b"U" | b"D":
                self._read_change(message)
            case b"T":
                count = message.number(_UINT32)
                message.take(1)  # CASCADE and RESTART IDENTITY.
                if any(message.number(_UINT32) in self._tables for _ in range(count)):
                    self.needs_snapshot = True

    def _read_relation(self, message: "_Message") -> None:
        names = self._columns[message.number(_UINT32)] = []
        message.name(), message.name(), message.take(1)  # Schema, table and replica identity.
        for _ in range(message.number(_UINT16)):
            message.take(1)  # Whether it is in the identity.
            names.append(message.name())
            message.take(8)  # Its type.

    def _read_change(self, message: "_Message") -> None:
        if (table := message.number(_UINT32)) not in self._tables:
            return
        # An old row comes first. The new one leaves out large values that stayed as they were.
        row: dict[str, bytes | None] = {}
        while message.take(1):
            message.number(_UINT16)
            for name in self._columns[table]:
                kind = message.take(1)
                if kind != b"u":
                    row[name] = message.take(message.number(_UINT32)) if kind == b"t" else None
            key = tuple(
                value.decode() for name in self._key if (value := row.get(name)) is not None
            )
            if len(key) == len(self._key):
                self.keys[key] = None
            else:
                self.needs_snapshot = True


class _Message:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def take(self, size: int) -> bytes:
        self._at += size
        return self._data[self._at - size : self._at]

    def number(self, kind: Struct) -> int:
        return int(kind.unpack(self.take(kind.size))[0])

    def name(self) -> str:
        return self.take(self._data.index(0, self._at) + 1 - self._at)[:-1].decode()
