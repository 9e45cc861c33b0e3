"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dotori.model.errors import MissingDependency, UnreadableFile
from dotori.tables.grid import Reject, Row, as_cell
from dotori.tables.layout import name_columns
from dotori.tables.text import open_bytes

BATCH_ROWS = 2_000


class Parquet:
    """A `Grid` over a Parquet file. Lists and structs stay as they are."""

    delimiter: str | None = None

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.notes: list[str] = []
        self._path = path
        with self._open() as file:
            fields = list(file.schema_arrow)
        self._kept = [at for at, field in enumerate(fields) if not _is_binary(field.type)]
        self.columns = name_columns([fields[at].name for at in self._kept], self.notes)
        self.notes += [
            f'"{field.name}" holds bytes, which JSON cannot, so they were left out.'
            for field in fields
            if _holds_bytes(field.type)
        ]

    def rows(self, reject: Reject) -> Iterator[Row]:
        with self._open() as file:
            number = 0
            for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
                columns = (map(as_cell, arrow_values(batch.column(at))) for at in self._kept)
                for cells in zip(*columns, strict=True):
                    number += 1
                    if any(cells):
                        yield number, list(cells)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            from pyarrow import ArrowException, parquet
        except ImportError:
            raise MissingDependency(
                f"{self.name} is Parquet, which needs pyarrow. Run: pip install 'dotori[parquet]'"
            ) from None
        with open_bytes(self._path) as stream:
            try:
                yield parquet.ParquetFile(stream)
            except (ArrowException, OverflowError, KeyError, ValueError) as error:
                message = f"{self.name} is damaged, or is not Parquet ({str(error).rstrip('.')})."
                raise UnreadableFile(message) from None


def _is_binary(arrow_type: Any) -> bool:
    name = str(arrow_type).partition("<")[0]
    return _is_binary(arrow_type.value_type) if name == "dictionary" else "binary" in name


def _holds_bytes(arrow_type: Any) -> bool:
    """At any depth, as in the struct of an image's bytes and its path."""
    inner = (arrow_type.field(at).type for at in range(arrow_type.num_fields))
    return _is_binary(arrow_type) or any(map(_holds_bytes, inner))


def arrow_values(column: Any) -> list[Any]:
    import pyarrow

    if pyarrow.types.is_float32(column.type):
        # Through text, 0.1 stays 0.1 and does not become 0.10000000149.
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    elif pyarrow.types.is_timestamp(column.type):
        # Python's times have no nanoseconds.
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    values: list[Any] = column.to_pylist(maps_as_pydicts="strict")
    return values
