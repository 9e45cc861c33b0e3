"""The id of a record: from a column, or else from the record's content."""

from collections.abc import Container
from typing import Any

import orjson
from xxhash import xxh3_64_hexdigest

from dotori.model.documents import Document, as_id
from dotori.model.errors import InvalidDocument


def value_at(fields: Document, name: str) -> Any:
    """A field's value. A dotted name may reach into objects."""
    if name in fields:
        return fields[name]
    value: Any = fields
    for part in name.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def id_in_column(fields: Document, column: str) -> str:
    value = fields.get(column)
    if isinstance(value, str) and value:
        return value
    if (value := value_at(fields, column)) is None:
        value = fields.get("id", fields.get("_id"))
    if value is None or value == "":
        raise InvalidDocument(
            f'the id column "{column}" is empty. Fill it in, or name another with --id-field.'
        )
    if isinstance(value, float) and abs(value) > 2**53:
        raise InvalidDocument("the id has more digits than a JSON number keeps. Put it in quotes.")
    return as_id(value)


def keep_displaced_id(fields: Document) -> str:
    """Copy a field "id" that is not the id to a free name, and return that."""
    name = "original_id"
    while name in fields:
        name = f"original_{name}"
    fields[name] = fields["id"]
    return name


class ContentIds:
    """Ids that stay the same when rows move, or when the file is renamed or saved another way."""

    def __init__(self, taken: Container[str]) -> None:
        self._taken = taken
        self._copies: dict[str, int] = {}

    @property
    def copies(self) -> int:
        """How many records were the same as an earlier one."""
        return sum(self._copies.values()) - len(self._copies)

    def of(self, fields: Document) -> str:
        try:
            id = xxh3_64_hexdigest(orjson.dumps(fields, str, orjson.OPT_SORT_KEYS))
        except orjson.JSONEncodeError as error:
            raise InvalidDocument(f"it cannot be written as JSON ({error}).") from None
        if id not in self._taken:
            return id
        self._copies[id] = copy = self._copies.get(id, 1) + 1
        return f"{id}-{copy}"
