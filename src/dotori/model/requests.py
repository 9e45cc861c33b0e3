"""The typed requests of the search operations."""

import re
from itertools import islice
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from dotori.model.errors import way_out
from dotori.model.options import Options, at_most
from dotori.model.reranking import User
from dotori.model.retrieval import SortField
from dotori.model.semantic import MAX_DIMENSIONS
from dotori.model.settings import FieldName
from dotori.model.strategies import STRATEGIES

MAX_QUERY_LENGTH = 10_000
MAX_FILTER_LENGTH = 200_000
MAX_FACETS = 100
MAX_DEPTH = 100_000
"""Of `offset` plus `limit`."""


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        names = (part[0].rstrip() for part in re.finditer(r"[^,\s][^,]*", value))
        return list(islice(names, MAX_FACETS + 1))
    return () if value is None else value


def _as_sort_field(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    field, colon, direction = re.sub(r"(?i)\s+(asc|desc)$", r":\1", value).rpartition(":")
    if not colon:
        return SortField(value.removeprefix("-"), descending=value.startswith("-"))
    if direction.strip().lower() not in ("asc", "desc") or not field:
        raise ValueError(f'write "{field or "FIELD"}:asc" or "{field or "FIELD"}:desc"')
    return SortField(field.strip(), direction.strip().lower() == "desc")


def _whole_characters(value: Any) -> Any:
    """Half of an emoji, or a stray byte of a command line, still makes a query."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _as_numbers(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


_LISTED = BeforeValidator(_as_list, json_schema_input_type=str | list[str])
SortFields = tuple[Annotated[SortField, BeforeValidator(_as_sort_field)], ...]
Query = Annotated[str, Field(max_length=MAX_QUERY_LENGTH), BeforeValidator(_whole_characters)]
Filter = Annotated[str, Field(max_length=MAX_FILTER_LENGTH)]
Vector = Annotated[tuple[float, ...], at_most(MAX_DIMENSIONS, least=1)]
Edges = Annotated[tuple[float, ...], at_most(1_000, least=1)]


class SearchRequest(Options):
    query: Query = ""
    limit: Annotated[int, Field(ge=0)] = 10
    offset: Annotated[int, Field(ge=0)] = 0
    filter: Filter | None = None
    sort: Annotated[SortFields, at_most(10), _LISTED] = ()
    facets: Annotated[tuple[FieldName, ...], at_most(MAX_FACETS), _LISTED] = ()
    facet_limit: Annotated[int, Field(ge=1)] = 1_000
    ranges: Annotated[dict[FieldName, Edges], Field(max_length=MAX_FACETS)] | None = None
    """For each numeric field, the edges of the ranges to count."""
    group_by: FieldName | None = None
    match: Literal["any", "all"] | None = None
    syntax: Literal["operators", "plain"] = "operators"
    typos: bool = True
    """Whether a word that no document holds may be respelled."""
    prefix: bool = False
    """Whether the last word may be unfinished."""
    relax: bool = False
    """Whether to drop words until something matches."""
    strategy: str = "default"
    vector: Annotated[Vector, BeforeValidator(_as_numbers)] | None = None
    """The query's own vector, in place of the model's."""
    semantic_weight: Annotated[float, Field(ge=0, le=1)] | None = None
    """The vectors' share of a hybrid score, for this search only."""
    passages: bool = False
    """Whether the hits are passages. Then the syntax is plain unless it is given."""
    user: User = None
    visitor: User = None
    """Ties together the searches of someone who is no user, such as a session's id."""
    log: bool = True
    """Whether it may be logged, and so count in analytics and learning."""
    simulated_at: Annotated[float, Field(gt=0, le=1e10)] | None = None
    """Marks it as simulated, and logs it under this Unix time."""
    explain: bool = False

    @field_validator("strategy")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if name not in STRATEGIES:
            hint = way_out(name, STRATEGIES)
            raise ValueError(f'there is no strategy "{name}".{hint}')
        return name

    @model_validator(mode="after")
    def _is_answerable(self) -> Self:
        if self.offset + self.limit > MAX_DEPTH:
            raise ValueError(
                f"offset plus limit may be {MAX_DEPTH:,} at most. Narrow it by a filter"
            )
        if self.vector is not None and not STRATEGIES[self.strategy].fusion:
            raise ValueError(f'the strategy "{self.strategy}" has no use for a vector')
        if self.vector is not None and not any(self.vector):
            raise ValueError("the vector is all zeros, which is no direction to look in")
        if self.passages and (self.sort or self.group_by):
            raise ValueError("passages come best first. Leave out sort and group_by")
        return self

    @property
    def needs_every_word(self) -> bool:
        """A field sort would put documents with one stray word among the good ones."""
        return self.match == "all" if self.match else bool(self.sort)

    @property
    def fields_read(self) -> set[str]:
        """The fields that it sorts, counts or groups by."""
        grouping = [self.group_by] if self.group_by else []
        return {*self.facets, *(self.ranges or ()), *(field for field, _ in self.sort), *grouping}


class SuggestRequest(Options):
    query: Query = ""
    limit: Annotated[int, Field(ge=0, le=100)] = 10
    filter: Filter | None = None
