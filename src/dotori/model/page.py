"""The settings of a collection's search page. It needs none of them."""

from typing import Annotated, Literal

from pydantic import Field

from dotori.model.options import Options

PICTURES_FOLDER = "pictures"
"""In a collection's folder. The server serves it, for `image` values that start with it."""

Language = Literal["en", "ko"]
Line = Annotated[str, Field(min_length=1, max_length=300)]
Wording = Line | dict[Language, Line]
"""One text, or one for each language."""


class PageSettings(Options):
    title: Wording | None = None
    """Unset, it is the collection's name."""
    notice: Wording | None = None
    """A line above the page."""
    examples: Annotated[tuple[Line, ...], Field(max_length=20)] = ()
    """Queries to offer while the box is empty."""
    facets: Annotated[tuple[Line, ...], Field(max_length=20)] | None = None
    """Unset, they are chosen from the documents."""
    currency: Annotated[str, Field(pattern="^[A-Z]{3}$")] | None = None
    """For the prices of documents that have no `currency` field."""
