"""The settings of search by meaning, and the request that turns it on."""

from collections.abc import Callable
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field
from pydantic.json_schema import SkipJsonSchema

from dotori.model.errors import DotoriError
from dotori.model.options import Options

MAX_DIMENSIONS = 65_536

Pooling = Literal["mean", "cls", "max", "last"]
EmbeddingFunction = Callable[[list[str]], Any]
"""Gives one vector for each text."""


class ModelUnavailable(DotoriError):
    code = "model_unavailable"


class NotEmbedded(DotoriError):
    code = "not_embedded"


def _as_model_name(value: Any) -> Any:
    """A folder is remembered by its whole path, so that it is found from any directory."""
    name = fspath(value) if isinstance(value, PathLike) else value
    with suppress(OSError, RuntimeError, TypeError):
        if name and (folder := Path(name).expanduser()).is_dir():
            return str(folder.resolve())
    return name


Name = Annotated[str, Field(min_length=1, max_length=1_000)]
ModelName = Annotated[Name, BeforeValidator(_as_model_name)]
Prefix = Annotated[str, Field(max_length=1_000)]


class Embedding(Options):
    """What decides the vectors. What is unset comes from the collection or the model."""

    model: ModelName | None = None
    """A Hugging Face name or a folder."""
    pooling: Pooling | None = None
    query_prefix: Prefix | None = None
    passage_prefix: Prefix | None = None
    passage_tokens: Annotated[int, Field(ge=16, le=8_192)] | None = None
    fields: Annotated[tuple[Name, ...], Field(min_length=1)] | None = None
    """The fields to embed. Unset, they are those that keywords search."""
    vector_field: Name | None = None
    """Where documents bring their own vectors."""
    image_vector_field: Name | None = None
    """Where documents bring vectors of their pictures, for `similar`."""


class Semantic(Embedding):
    weight: Annotated[float, Field(ge=0, le=1)] | None = None
    """The vectors' share of a hybrid score. Unset, it is calibrated."""
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.25
    """How related to a query some document must be, from 0 for any text to 1 for the same."""
    neighbors: Annotated[int, Field(ge=1, le=1_000)] = 100
    """How many documents a search may find by meaning."""
    reranker: ModelName | None = None
    """A cross-encoder that reorders the top hits of `default`."""
    rerank_depth: Annotated[int, Field(ge=1, le=200)] = 20


class EmbedRequest(Embedding):
    function: SkipJsonSchema[EmbeddingFunction | None] = Field(None, exclude=True)
    reranker: ModelName | None = None
    off: bool = False
    """Turn search by meaning off, and delete the vectors."""
