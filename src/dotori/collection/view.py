"""The reading half of a collection, within a scope."""

from collections.abc import Callable
from typing import Any

from dotori.collection.parts import Parts
from dotori.model.requests import SearchRequest
from dotori.model.scope import Scope
from dotori.search.results import Results


class View:
    def __init__(self, parts: Callable[[], Parts], scope: Scope) -> None:
        self._parts = parts
        self._scope = scope

    def search(self, query: str = "", **options: Any) -> Results:
        request = SearchRequest.of({"query": query, **options})
        _, index, _, searcher = self._parts()
        return index.healing(lambda: searcher.search(index.snapshot(), request, self._scope))
