"""Make values come back from PostgreSQL as they do from SQLite."""

from typing import Any

from psycopg import adapters, postgres
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.pq import Format
from psycopg.types.numeric import Int8BinaryDumper, NumericBinaryLoader


class _TextDumper(Dumper):
    """PostgreSQL's text cannot hold NUL. Its stand-in, and that of U+0001, sort as they do."""

    def dump(self, text: str) -> bytes:
        return text.encode().replace(b"\1", b"\1\2").replace(b"\0", b"\1\1")


class _TextLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return text.replace("\1\1", "\0").replace("\1\2", "\1") if "\1" in text else text


class _FloatDumper(Dumper):
    """A float8 would lose its last digits on the way into a NUMERIC column."""

    oid = postgres.types["numeric"].oid

    def dump(self, number: float) -> bytes:
        return float.__repr__(number).encode()


class _NumberLoader(NumericBinaryLoader):
    def load(self, data: Buffer) -> Any:
        number = super().load(data)
        return int(number) if number.is_finite() and number == int(number) else float(number)


ADAPTERS = AdaptersMap(adapters)
ADAPTERS.register_dumper(str, _TextDumper)
ADAPTERS.register_dumper(float, _FloatDumper)
ADAPTERS.register_dumper(int, Int8BinaryDumper)
ADAPTERS.register_dumper(bool, Int8BinaryDumper)
ADAPTERS.register_loader("text", _TextLoader)
ADAPTERS.register_loader("numeric", _NumberLoader)
