"""Hold a request to its reader's scope."""

from collections.abc import Iterable

from dotori.model.conditions import And, Condition, fields_in
from dotori.model.errors import HiddenField, InvalidRequest
from dotori.model.requests import SearchRequest
from dotori.model.scope import Scope, Visible


def scope_of(filter: str | None, fields: Iterable[str] | None) -> Scope:
    if isinstance(fields, str):
        raise InvalidRequest("Pass a list of fields, not one str.")
    return Scope(_parsed(filter), Visible(None if fields is None else frozenset(fields)))


def scoped_filter(text: str | None, scope: Scope) -> Condition | None:
    """The trees are joined, and never their texts, so no filter can break out of the forced one."""
    if (asked := _parsed(text)) is None:
        return scope.filter
    _require_visible(fields_in(asked), scope)
    return asked if scope.filter is None else And((scope.filter, asked))


def check_fields(request: SearchRequest, scope: Scope) -> None:
    if scope.visible.names is not None:
        _require_visible(request.fields_read, scope)


def _require_visible(fields: Iterable[str], scope: Scope) -> None:
    for field in fields:
        if field not in scope.visible:
            raise HiddenField(f'The field "{field}" is not among those that you may read.')


def _parsed(text: str | None) -> Condition | None:
    if text is None or not text.strip():
        return None
    from dotori.query.filters import parse_filter  # Lark loads only for a search that needs it.

    return parse_filter(text)
