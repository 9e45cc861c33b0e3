"""What a key, or a published search page, allows."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dotori.model.options import Options
from dotori.model.requests import MAX_FILTER_LENGTH
from dotori.model.settings import FieldName

Action = Literal["search", "suggest", "recommend", "events", "read", "write", "manage"]

PUBLIC_ACTIONS: tuple[Action, ...] = ("search", "suggest", "recommend", "events")
"""The actions that keep to a forced filter and visible fields."""

VIEW_HEADER = "Dotori-View"
"""Narrows one request. It is a JSON array of objects with a `filter` and `fields`."""


def _split(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


class Grant(Options):
    actions: Annotated[tuple[Action, ...], Field(min_length=1), BeforeValidator(_split)] = (
        PUBLIC_ACTIONS
    )
    filter: Annotated[str, Field(pattern=r"\S", max_length=MAX_FILTER_LENGTH)] | None = None
    """Only the documents that pass it can be found."""
    fields: Annotated[tuple[FieldName, ...] | None, BeforeValidator(_split)] = None
    """Only these fields can be searched and seen. Unset, all can."""

    @property
    def is_public(self) -> bool:
        return True

    def __str__(self) -> str:
        documents = f"documents where {self.filter}" if self.filter else "all documents"
        fields = (
            "all fields" if self.fields is None else f"fields {', '.join(['id', *self.fields])}"
        )
        return f"{', '.join(self.actions)} ({documents}; {fields})"

    @model_validator(mode="after")
    def _keeps_its_promise(self) -> Self:
        is_scoped = self.filter is not None or self.fields is not None
        wider = [action for action in self.actions if action not in PUBLIC_ACTIONS]
        if wider and (self.is_public or is_scoped):
            holder = "the public" if self.is_public else "a key with a filter or fields"
            raise ValueError(f"{holder} may {', '.join(PUBLIC_ACTIONS)}, but not {wider[0]}")
        return self


class KeyRequest(Grant):
    public: bool = False
    """Whether it is safe in a browser: its rate is limited, and it cannot name a user."""
    name: Annotated[str, Field(max_length=200)] = ""
    """A reminder of what it is for."""

    @property
    def is_public(self) -> bool:
        return self.public


class Key(KeyRequest):
    """A stored key, without its secrets."""

    id: str
    created_at: str


class NewKey(Key):
    """A key with its secrets, which are shown only when it is created."""

    key: str
    signing_secret: str | None
    """With this, a backend signs user tokens for a public key."""
