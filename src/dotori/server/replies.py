"""Replies in JSON."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel

CHUNK_BYTES = 2**16

_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


class JsonReply(JSONResponse):
    """A route that returns one of these skips FastAPI's slow, recursive conversion."""

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content, _plain, _OPTIONS)


class JsonLinesReply(StreamingResponse):
    media_type = "application/x-ndjson"

    def __init__(self, records: Iterable[Mapping[str, Any]], status_code: int = 200) -> None:
        super().__init__(_chunks(records), status_code)


def _chunks(records: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """Each chunk costs a trip to another thread, which is too much for one line."""
    chunk = bytearray()
    for record in records:
        chunk += orjson.dumps(record, _plain, _OPTIONS | orjson.OPT_APPEND_NEWLINE)
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if hasattr(value, "_asdict"):
        return value._asdict()
    raise TypeError


# The models below only describe replies in /docs. The library's own types produce them.


class HitReply(BaseModel):
    """A part that a hit does not have is left out."""

    id: str
    score: float
    document: dict[str, Any]
    highlights: dict[str, str]
    title: str | None = None
    url: str | None = None
    image: str | None = None
    lines: list[int] = []
    reason: str | None = None
    reason_kind: str | None = None
    reason_item: dict[str, str] | None = None
    sponsored: bool = False
    passage: dict[str, Any] | None = None
    explanation: dict[str, Any] | None = None


class ResultsReply(BaseModel):
    hits: list[HitReply]
    total: int
    facets: dict[str, dict[str, int]]
    facet_values: dict[str, list[str | float | bool]] = {}
    corrected: str | None
    dropped: list[str]
    request_id: str
    partial: bool = False


class SuggestionsReply(BaseModel):
    suggestions: list[str]
