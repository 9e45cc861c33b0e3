"""Documents: their ids, their stored form, and their fields under dotted names."""

import re
from collections.abc import Iterator, Mapping, Set
from datetime import date
from decimal import Decimal
from numbers import Integral
from pathlib import PurePath
from typing import Any, NamedTuple

import orjson

from dotori.model.errors import InvalidDocument
from dotori.model.sizes import room_after

Document = dict[str, Any]
Scalar = str | int | float | bool

MAX_ID_LENGTH = 2_048
MAX_DOCUMENT_BYTES = 16 * 2**20
MAX_FIELDS = 10_000
MAX_DEPTH = 64
TOO_DEEP = f"it nests more than {MAX_DEPTH} deep. Flatten it."

LINKS = "links"
"""The ids that a document points to."""
ANCHORS = "anchors"
"""The texts of the links that point to a document."""
HEADINGS = "headings"
TEXT = "text"
SECTIONS = "_sections"
"""Where the sections of `text` start."""
UNINDEXED = frozenset({SECTIONS, "_id", "_vector", "_image_vector"})

_TOO_LARGE = f"it is larger than {MAX_DOCUMENT_BYTES >> 20} MB. Split it up."
_TOO_MANY_DIGITS = 10**MAX_ID_LENGTH
_SURROGATE = re.compile(r"[\ud800-\udfff]")


Body = bytearray
"""JSON. orjson's own bytes each hold on to 4 KB, and SQLite binds bytes by a slow path."""
Encoded = tuple[str, Body]
"""A checked document's id and JSON. The garbage collector skips plain tuples of these."""


class WriteReport(NamedTuple):
    """How many documents a write changed, and how many it found already as given."""

    written: int
    unchanged: int


def as_id(value: object) -> str:
    """Ids are strings: 7, 7.0 and "7" are one id, and "007" is another."""
    if isinstance(value, str):
        if not value or value.isspace():
            raise InvalidDocument("the id is empty.")
        if len(value) > MAX_ID_LENGTH:
            raise InvalidDocument(f"the id is longer than {MAX_ID_LENGTH:,} characters.")
        if not value.isascii() and _SURROGATE.search(value):
            raise InvalidDocument("the id is not valid Unicode text.")
        return value
    if isinstance(value, Integral) and not isinstance(value, bool):
        if abs(int(value)) >= _TOO_MANY_DIGITS:
            raise InvalidDocument(f"the id is longer than {MAX_ID_LENGTH:,} characters.")
        return str(value)
    if isinstance(value, float) and value.is_integer():
        # Such a float has lost digits, as when a JSON reader rounds a number beyond 64 bits.
        if abs(value) >= 2**53:
            raise InvalidDocument(f"the id {value!r} is too long for a number. Write it in quotes.")
        return str(int(value))
    raise InvalidDocument(f"an id is a string or a whole number, and {value!r:.60} is neither.")


def id_of(document: object, id_field: str | None = None) -> str:
    """The document's `id`, or else its `_id`, or else the field that the settings name."""
    if not isinstance(document, dict | Mapping):
        raise InvalidDocument(f"a document is a JSON object, not {type(document).__name__}.")
    for name in ("id", "_id", id_field):
        if (value := document.get(name)) is not None:
            return as_id(value)
    raise InvalidDocument(f'it has no id. Give it an "{id_field or "id"}" field.')


def encode(document: Any, id_field: str | None = None) -> Encoded:
    """Check a document and serialise it, with its id as a string under "id"."""
    id = document.get("id") if type(document) is dict else None
    if type(id) is str and id.isascii() and len(id) <= MAX_ID_LENGTH and id.strip():
        return id, Body(serialised(document))
    id = id_of(document, id_field)
    if document.get("id") is not id:
        document = {"id": id} | dict(document) | {"id": id}
    return id, Body(serialised(document))


def serialised(document: Any) -> bytes:
    """A document as JSON, if it is within the limits."""
    try:
        if room_after(document.values(), MAX_DOCUMENT_BYTES) < 0:
            raise InvalidDocument(_TOO_LARGE)
        body = orjson.dumps(document, _as_json, orjson.OPT_SERIALIZE_NUMPY)
    except (orjson.JSONEncodeError, RecursionError) as error:
        if "Recursion" in repr(error):
            raise InvalidDocument(TOO_DEEP) from None
        raise InvalidDocument(f"it cannot be written as JSON ({error}).") from None
    # A field takes at least five bytes, so only a large document can break either limit.
    if len(body) > 5 * MAX_FIELDS:
        _check_size(body)
    is_flat = body.rfind(b"{") == 0 and body.find(b"[") < 0
    if not is_flat and body.count(b"{") + body.count(b"[") > MAX_DEPTH:
        _check_depth(body)
    return body


def _as_json(value: object) -> object:
    """What databases and data frames hand out, beyond the types that orjson knows."""
    match value:
        case Decimal():
            return int(value) if value.is_finite() and value == int(value) else float(value)
        case Mapping():
            return dict(value)
        case Set():
            return sorted(value, key=repr)
        case date():
            # pandas marks a missing time with NaT, which equals nothing.
            return value.isoformat() if value == value else None
        case PurePath():
            return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError


def _check_size(body: bytes) -> None:
    if len(body) > MAX_DOCUMENT_BYTES:
        raise InvalidDocument(_TOO_LARGE)
    names = set()
    for name, _ in flatten(orjson.loads(body)):
        names.add(name)
        if len(names) > MAX_FIELDS:
            raise InvalidDocument(f"it has more than {MAX_FIELDS:,} fields. Use lists for values.")


def _check_depth(body: bytes) -> None:
    """JSON writers give up at some depth, and a reply wraps a document in further levels."""
    level: list[Any] = [orjson.loads(body)]
    for _ in range(MAX_DEPTH):
        members = (outer.values() if isinstance(outer, dict) else outer for outer in level)
        level = [item for items in members for item in items if isinstance(item, dict | list)]
        if not level:
            return
    raise InvalidDocument(TOO_DEEP)


def flatten(document: Document) -> Iterator[tuple[str, Scalar]]:
    """Each indexed value with its field's dotted name. A list gives its name once per item."""
    for name, value in document.items():
        if name not in UNINDEXED:
            yield from leaves(name, value)


def leaves(name: str, value: Any) -> Iterator[tuple[str, Scalar]]:
    if isinstance(value, dict):
        for part, inner in value.items():
            yield from leaves(f"{name}.{part}", inner)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(name, item)
    elif value is not None:
        yield name, value


def renamed(document: Document, renames: Mapping[str, str]) -> Document:
    """The document with other names for some fields, except where a new name is taken."""
    for old, new in renames.items():
        if old in document and new not in document:
            document = {new if name == old else name: value for name, value in document.items()}
    return document


def nested_like(document: Mapping[str, Any], changes: Mapping[str, Any]) -> Document:
    """Changes in which a dotted name, such as `size.kg`, reaches into the document's objects."""
    result: Document = {}
    for name, change in changes.items():
        outer, dot, inner = str(name).partition(".")
        if dot and name not in document and isinstance(document.get(outer), dict):
            name, change = outer, {inner: change}
        if isinstance(change, Mapping) and isinstance(document.get(name), dict):
            change = nested_like(document[name], change)
        result[name] = _together(result.get(name), change)
    return result


def _together(earlier: Any, later: Any) -> Any:
    if not (isinstance(earlier, dict) and isinstance(later, dict)):
        return later
    return earlier | {name: _together(earlier.get(name), value) for name, value in later.items()}


def patched(document: Mapping[str, Any], changes: Mapping[str, Any]) -> Document:
    """Apply a JSON merge patch (RFC 7386): objects merge, null removes, all else replaces."""
    result = dict(document)
    for name, change in changes.items():
        if change is None:
            result.pop(name, None)
        elif isinstance(change, Mapping):
            current = result.get(name)
            result[name] = patched(current if isinstance(current, dict) else {}, change)
        else:
            result[name] = change
    return result
