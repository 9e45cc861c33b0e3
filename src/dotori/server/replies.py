"""Replies in JSON."""

from typing import Any

import orjson
from fastapi.responses import JSONResponse
from pydantic import BaseModel


class JsonReply(JSONResponse):
    """A route that returns one of these skips FastAPI's slow, recursive conversion."""

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content, _plain, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if hasattr(value, "_asdict"):
        return value._asdict()
    raise TypeError


# The models below only describe replies in /docs. The library's own types produce them.


class HitReply(BaseModel, extra="allow"):
    id: str
    score: float
    document: dict[str, Any]
    highlights: dict[str, str]


class ResultsReply(BaseModel, extra="allow"):
    hits: list[HitReply]
    total: int
    facets: dict[str, dict[str, int]]
    corrected: str | None
    dropped: list[str]
    request_id: str


class SuggestionsReply(BaseModel):
    suggestions: list[str]
