"""An arm's settings: fixed at the start, but for those that all arms must share."""

from collections.abc import Mapping
from typing import Any

from dotori.model.errors import InvalidSettings
from dotori.model.semantic import Embedding
from dotori.model.settings import Settings

SHARED = (
    "id_field",
    "title_field",
    "url_field",
    "image_field",
    "language",
    "user_words",
    "page",
    "signals.trusted",
    "events.keep_days",
    "events.keep_requests_days",
    *(f"semantic.{name}" for name in Embedding.model_fields),
)
"""There is one index, one set of vectors, one PageRank and one log."""


def frozen(present: Settings, changes: Mapping[str, Any]) -> Settings:
    settings = present.changed(changes)
    for path in SHARED:
        if _at(settings, path) != _at(present, path):
            raise InvalidSettings(f'All arms share "{path}", so none can change it.')
    return settings


def thawed(stored: Mapping[str, Any], present: Settings) -> Settings:
    """An arm's stored settings, with the shared ones as they are now."""
    settings = Settings.of(stored)
    for path in SHARED:
        outer, _, inner = path.partition(".")
        value = _at(present, path)
        if inner:
            value = getattr(settings, outer).model_copy(update={inner: value})
        settings = settings.model_copy(update={outer: value})
    return settings


def _at(settings: Settings, path: str) -> Any:
    outer, _, inner = path.partition(".")
    value = getattr(settings, outer)
    return getattr(value, inner) if inner else value
