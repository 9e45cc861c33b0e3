"""The events of Algolia's Insights API, as Dotori's."""

import time
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Annotated, Any, Literal

from pydantic import Field
from xxhash import xxh3_64_hexdigest

from dotori.model.reranking import Id
from dotori.server.instantsearch.requests import Shape


class Line(Shape):
    query_id: Annotated[str | None, Field(alias="queryID")] = None
    price: float | None = None
    quantity: float | None = None


class Insight(Shape):
    event_type: str
    event_subtype: Literal["addToCart", "purchase"] | None = None
    event_name: str = ""
    object_ids: Annotated[tuple[Id, ...], Field(alias="objectIDs", max_length=100)] = ()
    object_data: tuple[Line, ...] = ()
    query_id: Annotated[str | None, Field(alias="queryID")] = None
    user_token: Id | None = None
    authenticated_user_token: Id | None = None
    timestamp: float | None = None
    """In milliseconds."""

    @property
    def type(self) -> str | None:
        """None for what says nothing of anyone's taste, such as that a list was drawn."""
        if self.event_type == "conversion":
            return "purchase" if self.event_subtype == "purchase" else "cart"
        is_deed = self.event_type in ("click", "view") and self.event_name != "Hits Viewed"
        return self.event_type if is_deed else None

    def events(self, is_believed: bool) -> Iterator[dict[str, Any]]:
        """One for each object. `is_believed` is whether the sender may name the user."""
        user = (self.authenticated_user_token or self.user_token) if is_believed else None
        order = ascii([user, self.timestamp or time.time(), self.object_ids]).encode()
        lines = chain(self.object_data, repeat(Line()))
        for item, line in zip(self.object_ids if self.type else (), lines, strict=False):
            yield {
                "item": item,
                "type": self.type,
                "user": user,
                "timestamp": self.timestamp,
                "request_id": line.query_id or self.query_id,
                "quantity": line.quantity,
                "value": line.price and line.price * (line.quantity or 1),
                "basket": xxh3_64_hexdigest(order) if self.type == "purchase" else None,
            }


class Insights(Shape):
    events: Annotated[list[Insight], Field(max_length=1_000)]
