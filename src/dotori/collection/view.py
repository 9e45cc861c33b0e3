"""The reading half of a collection, within a scope."""

from collections.abc import Callable, Iterable
from typing import Any

from dotori.collection.parts import Parts
from dotori.collection.recommending import Recommending
from dotori.model.requests import SearchRequest, SuggestRequest
from dotori.model.scope import Scope
from dotori.query.scoping import narrowed
from dotori.results import Results, flag_partial


class View(Recommending):
    def __init__(self, parts: Callable[[], Parts], scope: Scope) -> None:
        self._parts = parts
        self._scope = scope

    def view(self, *, filter: str | None = None, fields: Iterable[str] | None = None) -> "View":
        """The documents that pass a filter, with only some fields, for a less trusted reader."""
        return View(self._parts, narrowed(self._scope, filter, fields))

    @property
    def fields(self) -> list[str]:
        """The dotted names of the fields that documents have."""
        index = self._parts().text_index
        return sorted(f for f in index.healing(index.snapshot).fields if f in self._scope.visible)

    def search(self, query: str = "", **options: Any) -> Results:
        request = SearchRequest.of({"query": query, **options})
        parts = self._parts()
        index, scope = parts.text_index, self._scope

        def answer() -> Results:
            snapshot = index.snapshot()
            tested = parts.arms.answer(parts, "search", snapshot, request, scope)
            return tested or parts.searcher.search(snapshot, request, scope, parts.knowledge)

        return index.healing(answer, flag_partial)

    def suggest(self, query: str = "", **options: Any) -> list[str]:
        request = SuggestRequest.of({"query": query, **options})
        parts = self._parts()
        index, suggest = parts.text_index, parts.suggester.suggest
        return index.healing(lambda: suggest(index.snapshot(), request, self._scope))

    def _scoped(self) -> tuple[Parts, Scope]:
        return self._parts(), self._scope
