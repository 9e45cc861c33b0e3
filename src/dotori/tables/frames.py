"""pandas, Polars and Arrow tables, a batch of rows at a time. None of them is imported here."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

from dotori.model.documents import Document
from dotori.model.errors import InvalidRequest
from dotori.model.given import is_a
from dotori.tables.grid import Reject, Row, as_cell, plain
from dotori.tables.layout import name_columns
from dotori.tables.parquet import BATCH_ROWS, arrow_values

Batch = list[list[Any]]
"""Some rows, as the values of each column."""

log = logging.getLogger("dotori")


class Frame:
    """A `Grid` over a table in memory, which also gives its rows as documents."""

    name = "the table"
    delimiter: str | None = None

    def __init__(self, table: Any) -> None:
        self.notes: list[str] = []
        self._index: str | None = None
        self._batches: Callable[[], Iterable[Batch]]
        if is_a(table, "pandas", "DataFrame"):
            names = self._read_pandas(table)
        elif is_a(table, "polars", "DataFrame", "LazyFrame"):
            names = self._read_polars(table.lazy().collect())
        else:
            names = self._read_arrow(sys.modules["pyarrow"].table(table))
        self.columns = name_columns(names, self.notes)

    def rows(self, reject: Reject) -> Iterator[Row]:
        rows = zip(count(1), ([as_cell(value) for value in row] for row in self._rows()))
        return ((number, cells) for number, cells in rows if any(cells))

    def documents(self, id_field: Callable[[], str | None]) -> Iterator[Document]:
        """A document lacks the fields whose cells are empty. `id_field` is asked if need be."""
        id_column = self._id_column(id_field)
        for row in self._rows():
            cells = zip(self.columns, row, strict=True)
            document = {name: value for name, value in cells if value is not None}
            yield {"id": document.get(id_column)} | document if id_column else document
        for note in self.notes:
            log.warning(note)

    def _id_column(self, id_field: Callable[[], str | None]) -> str | None:
        """The index, where no column is one that a document's id is taken from."""
        if {"id", "_id"} & set(self.columns) or id_field() in self.columns:
            return None
        if self._index is None and self.columns:
            raise InvalidRequest(
                'The table has no column "id". Rename the one that holds the ids, or name it in '
                f"the setting id_field. It has: {', '.join(self.columns[:30])}."
            )
        return self._index

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        for batch in self._batches():
            columns = []
            for name, values in zip(self.columns, batch, strict=True):
                if any(isinstance(value, bytes) for value in values):
                    note = f'"{name}" holds bytes, which JSON cannot, so they were left out.'
                    self.notes += [note] * (note not in self.notes)
                columns.append(map(plain, values))
            yield from zip(*columns, strict=True)

    def _read_pandas(self, table: Any) -> list[str]:
        names = [_dotted(name) for name in table.columns]
        columns = [table.iloc[:, place] for place in range(len(names))]
        levels = table.index.names
        for place, level in enumerate(levels):
            labels = table.index.get_level_values(place).to_series()
            # With no name, numbers are what is left of the rows' positions after a filter.
            is_text = len(levels) == 1 and table.index.inferred_type == "string"
            if (name := level if level is not None else "id" if is_text else None) is None:
                continue
            if len(levels) == 1:
                self._index = str(name)
            if str(name) not in names:
                names, columns = [str(name), *names], [labels, *columns]
        self._batches = lambda: (
            [_pandas_values(column.iloc[start : start + BATCH_ROWS]) for column in columns]
            for start in range(0, len(table), BATCH_ROWS)
        )
        return names

    def _read_polars(self, table: Any) -> list[str]:
        polars = sys.modules["polars"]
        table = table.with_columns(polars.col(polars.Float32).cast(str).cast(float))
        self._batches = lambda: (
            [column.to_list() for column in rows] for rows in table.iter_slices(BATCH_ROWS)
        )
        return list(table.columns)

    def _read_arrow(self, table: Any) -> list[str]:
        self._batches = lambda: (
            list(map(arrow_values, rows.columns)) for rows in table.to_batches(BATCH_ROWS)
        )
        return list(table.column_names)


def _dotted(name: object) -> str:
    """An aggregate's columns have names in levels, such as ("price", "mean")."""
    return ".".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def _pandas_values(column: Any) -> list[Any]:
    if hasattr(column.dtype, "pyarrow_dtype"):
        return arrow_values(sys.modules["pyarrow"].array(column))
    missing = column.isna().tolist()
    if str(column.dtype).lower() == "float32":
        # Through text, 0.1 stays 0.1 and does not become 0.10000000149.
        values = column.to_numpy("float32", na_value=0).astype(str).astype(float).tolist()
    elif column.dtype.name.startswith(("period", "interval", "category")):
        values = [str(v) if is_a(v, "pandas", "Period", "Interval") else v for v in column.tolist()]
    else:
        values = column.tolist()
    return [
        None if is_missing else value for value, is_missing in zip(values, missing, strict=True)
    ]
