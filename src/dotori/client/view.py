"""The reading half of a collection on a server. Each request is checked before it is sent."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from dotori.client.connection import Connection
from dotori.client.replies import results_of
from dotori.model.access import VIEW_HEADER
from dotori.model.errors import InvalidRequest
from dotori.model.options import Options
from dotori.model.recommending import (
    BoughtTogetherRequest,
    BuyAgainRequest,
    RatingsRequest,
    RecommendRequest,
    SimilarRequest,
)
from dotori.model.requests import SearchRequest, SuggestRequest
from dotori.query.scoping import scope_of
from dotori.results import Results


class RemoteView:
    """The methods are those of `Collection`, which describes them."""

    def __init__(self, connection: Connection, scopes: Iterable[dict[str, Any]] = ()) -> None:
        self._connection = connection
        self._scopes = list(scopes)
        self._headers = {VIEW_HEADER: json.dumps(self._scopes)} if self._scopes else {}

    def view(
        self, *, filter: str | None = None, fields: Iterable[str] | None = None
    ) -> "RemoteView":
        names = scope_of(filter, fields).visible.names
        scope = {"filter": filter, "fields": None if names is None else sorted(names)}
        return RemoteView(self._connection, [*self._scopes, scope])

    @property
    def fields(self) -> list[str]:
        return list(self._connection.call("GET", "/fields", headers=self._headers)["fields"])

    def search(self, query: str = "", **options: Any) -> Results:
        return results_of(self._ask("/search", SearchRequest, query=query, **options))

    def suggest(self, query: str = "", **options: Any) -> list[str]:
        return list(self._ask("/suggest", SuggestRequest, query=query, **options)["suggestions"])

    def recommend(self, user: str | int | None = None, **options: Any) -> Results:
        return results_of(self._ask("/recommend", RecommendRequest, user=user, **options))

    def similar(self, id: str | int, **options: Any) -> Results:
        return results_of(self._ask("/similar", SimilarRequest, id=id, **options))

    def bought_together(self, id: str | int | Iterable[str | int], **options: Any) -> Results:
        return results_of(self._ask("/bought-together", BoughtTogetherRequest, id=id, **options))

    def buy_again(self, user: str | int, **options: Any) -> Results:
        return results_of(self._ask("/buy-again", BuyAgainRequest, user=user, **options))

    def recommend_all(self, **options: Any) -> Iterator[tuple[str, Results]]:
        if "user" in options:
            raise InvalidRequest("recommend_all is for every user. For one, call recommend.")
        request = RecommendRequest.of(options)
        lines = self._connection.lines("POST", "/recommend-all", request, headers=self._headers)
        return ((line["user"], results_of(line)) for line in lines)

    def predict_ratings(
        self, user: str | int, ids: Iterable[str | int], **options: Any
    ) -> dict[str, float | None]:
        reply = self._ask("/predict-ratings", RatingsRequest, user=user, ids=ids, **options)
        return dict(reply["ratings"])

    def _ask(self, route: str, kind: type[Options], /, **options: Any) -> Any:
        return self._connection.call("POST", route, kind.of(options), headers=self._headers)
