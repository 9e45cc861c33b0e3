"""A search as Algolia's API takes it, and as Dotori's does."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl

from pydantic import BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from dotori.model.errors import InvalidRequest
from dotori.model.options import Options, at_most
from dotori.model.requests import MAX_FILTER_LENGTH
from dotori.server.bodies import parse_json
from dotori.server.instantsearch.filters import filter_of

MAX_SEARCHES = 30
"""In one request. A page sends one, and another for each facet that has a value chosen."""

# Passing over one of these would show hits from anywhere, as if they were near.
_GEOGRAPHIC = ("aroundLatLng", "aroundLatLngViaIP", "insideBoundingBox", "insidePolygon")


def _listed(value: Any) -> Any:
    """In a URL's form, a list is JSON."""
    if not isinstance(value, str):
        return value
    return parse_json(value, "A list") if value.startswith("[") else [value] * bool(value)


Names = Annotated[tuple[str, ...], at_most(100), BeforeValidator(_listed)]
Clauses = Annotated[tuple[str | list[str], ...], at_most(1_000), BeforeValidator(_listed)]
"""All must hold. Of an inner list, any one."""
Count = Annotated[int, Field(ge=0)]
Tag = Annotated[str, Field(max_length=100)]


class Shape(Options):
    """Widgets send many parameters that concern only Algolia, so unknown ones are passed over."""

    model_config = ConfigDict(alias_generator=to_camel, extra="ignore")


class Search(Shape):
    index_name: str
    """The collection's name, and after a slash any sort: "shop/price:asc"."""
    type: Literal["default", "facet"] = "default"
    query: str = ""
    page: Count = 0
    hits_per_page: Count = 20
    offset: Count | None = None
    length: Count | None = None
    filters: Annotated[str, Field(max_length=MAX_FILTER_LENGTH)] = ""
    facet_filters: Clauses = ()
    numeric_filters: Clauses = ()
    tag_filters: Clauses = ()
    facets: Names = ()
    max_values_per_facet: Annotated[int, Field(ge=0, le=1_000)] = 100
    facet: str | None = None
    facet_query: Annotated[str, Field(max_length=200)] = ""
    max_facet_hits: Annotated[int, Field(ge=0, le=100)] = 10
    attributes_to_retrieve: Names = ("*",)
    attributes_to_highlight: Names = ("*",)
    attributes_to_snippet: Names = ("*:30",)
    highlight_pre_tag: Tag = "<em>"
    highlight_post_tag: Tag = "</em>"
    snippet_ellipsis_text: Tag = "…"
    typo_tolerance: bool | Literal["min", "strict"] = True
    query_type: Literal["prefixLast", "prefixAll", "prefixNone"] = "prefixLast"
    remove_words_if_no_results: str = "none"
    advanced_syntax: bool = False
    analytics: bool = True
    user_token: str | None = None
    strategy: str | None = None
    group_by: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _flattened(cls, given: Any) -> Any:
        """By the client's version, `params` is an object, a URL's query, or spread out."""
        if not isinstance(given, dict):
            return given
        params = given.get("params") or {}
        params = dict(parse_qsl(params)) if isinstance(params, str) else params
        if not isinstance(params, dict):
            raise ValueError("params is an object, or a URL's query")
        flat = {name: value for name, value in (given | params).items() if value is not None}
        for name in _GEOGRAPHIC:
            if flat.get(name) not in (None, False, "", "false"):
                raise ValueError(f"there is no search by place, so leave out {name}")
        return flat

    @model_validator(mode="after")
    def _names_its_facet(self) -> Self:
        if self.type == "facet" and not self.facet:
            raise ValueError('a search of the type "facet" needs a facet')
        return self

    @property
    def limit(self) -> int:
        if self.type == "facet":
            return 0
        return self.hits_per_page if self.offset is None or self.length is None else self.length

    def options(self, collection: str) -> dict[str, Any]:
        """Those of `Collection.search`, but for the facets and the user."""
        name, _, sort = self.index_name.partition("/")
        if name != collection:
            raise InvalidRequest(
                f'"{self.index_name:.100}" is no index of this collection. Name it "{collection}", '
                f'or with a sort, "{collection}/price:asc".'
            )
        options = {
            "query": self.query,
            "limit": self.limit,
            "offset": self.page * self.limit if self.offset is None else self.offset,
            "filter": filter_of(
                self.filters, self.facet_filters, self.numeric_filters, self.tag_filters
            ),
            "sort": sort,
            "match": "all",
            "syntax": "operators" if self.advanced_syntax else "plain",
            "typos": bool(self.typo_tolerance),
            "prefix": self.query_type != "prefixNone",
            "relax": self.remove_words_if_no_results != "none",
            # One that only counts facets is part of another search, and not a search itself.
            "log": self.analytics and self.limit > 0,
            "strategy": self.strategy,
            "group_by": self.group_by,
        }
        return {name: value for name, value in options.items() if value is not None}


class Searches(Shape):
    requests: Annotated[list[Search], at_most(MAX_SEARCHES)]
