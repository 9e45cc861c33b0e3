"""Read rows, and make documents of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, bindparam, column, or_, select
from sqlalchemy.types import NullType

from dotori.ingest.ids import keep_displaced_id
from dotori.model.documents import Document, renamed
from dotori.sync.columns import Columns
from dotori.sync.source import Source
from dotori.sync.values import BYTES, as_json, id_of, reader_for

KEYS_PER_QUERY = 250

Key = tuple[Any, ...]
Row = Sequence[Any]
"""The key's columns, then the cursor if there is one, then the columns that are kept."""


class Rows:
    """Columns and parameters are untyped, so that values pass as the driver has them."""

    def __init__(
        self, source: Source, columns: Columns, id_prefix: str, renames: Mapping[str, str]
    ) -> None:
        self.columns = columns
        self._source = source
        self._id_prefix = id_prefix
        self._renames = renames
        self._cursor = column(str(columns.cursor), NullType())
        self._leading = [*columns.key, *filter(None, [columns.cursor])]
        # PostgreSQL's drivers have read these types already, and JSON must not be parsed twice.
        types = {} if source.is_postgres else columns.types
        self._readers = [reader_for(types.get(name, NullType())) for name in columns.kept]

    def all(self) -> Iterator[Row]:
        return self._source.stream(self._whole())

    def since(self, floor: Any, inclusive: bool) -> Iterator[Row]:
        cursor, bound = self._cursor, self._bound(floor)
        newer = cursor >= bound if inclusive else cursor > bound
        condition = cursor.is_not(None) if floor is None else newer
        return self._source.stream(self._whole().where(condition))

    def having(self, keys: Sequence[Key]) -> Iterator[Row]:
        for start in range(0, len(keys), KEYS_PER_QUERY):
            condition = self._among(keys[start : start + KEYS_PER_QUERY])
            yield from self._source.stream(self._whole().where(condition))

    def outlines(self) -> Iterator[Row]:
        """The key and the cursor of every row."""
        return self._source.stream(self._select(self._leading))

    def greatest_cursor(self) -> Any:
        cursor = self._cursor
        greatest = self._select([cursor.name]).where(cursor.is_not(None)).order_by(cursor.desc())
        with self._source.connection() as connection:
            return connection.scalar(greatest.limit(1))

    def key(self, row: Row) -> Key:
        return tuple(row[: len(self.columns.key)])

    def id(self, row: Row) -> str:
        return id_of(self.key(row), self._id_prefix)

    def stamp(self, row: Row) -> str:
        """The row's cursor, to tell later whether it has moved."""
        return str(row[len(self.columns.key)])

    def document(self, id: str, row: Row, note: Callable[[str], None]) -> Document:
        fields: Document = {}
        values = row[len(self._leading) :]
        for name, read, value in zip(self.columns.kept, self._readers, values, strict=True):
            if (plain := as_json(read(value) if read else value)) is not None:
                fields[name] = plain
            elif isinstance(value, BYTES) and name not in self.columns.key:
                note(f'"{name}" holds bytes, which JSON cannot, so it was left out.')
        fields = renamed(fields, self._renames)
        if str(fields.get("id", id)) != id:
            keep_displaced_id(fields)
        return {"id": id} | fields | {"id": id}

    def _whole(self) -> Select[*tuple[Any, ...]]:
        return self._select([*self._leading, *self.columns.kept])

    def _select(self, names: Sequence[str]) -> Select[*tuple[Any, ...]]:
        labelled = (column(name, NullType()).label(f"dotori_{at}") for at, name in enumerate(names))
        statement = select(*labelled).select_from(self.columns.origin)
        return statement.where(self.columns.condition)

    def _among(self, keys: Sequence[Key]) -> ColumnElement[bool]:
        names = self.columns.key
        if len(names) == 1:
            values = [self._comparable(value) for (value,) in keys]
            return column(names[0]).in_(bindparam(None, values, NullType(), expanding=True))
        # Not every database can compare a tuple with a list of them.
        pairs = (zip(names, key, strict=True) for key in keys)
        return or_(*(and_(*(column(n) == self._bound(value) for n, value in key)) for key in pairs))

    def _bound(self, value: Any) -> ColumnElement[Any]:
        return bindparam(None, self._comparable(value), NullType())

    def _comparable(self, value: Any) -> Any:
        # The 0.1 in a `real` column differs from Python's, but text takes on the column's type.
        return str(value) if self._source.is_postgres and isinstance(value, float) else value
