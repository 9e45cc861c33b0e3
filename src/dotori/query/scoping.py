"""Hold a request to its reader's scope."""

from collections.abc import Iterable

from dotori.model.conditions import And, Condition, all_of, fields_in
from dotori.model.errors import HiddenField
from dotori.model.options import Options
from dotori.model.requests import Filter, SearchRequest
from dotori.model.scope import Scope, Visible


class _ViewRequest(Options):
    filter: Filter | None
    fields: frozenset[str] | None


def scope_of(filter: str | None, fields: Iterable[str] | None) -> Scope:
    checked = _ViewRequest.of({"filter": filter, "fields": fields})
    return Scope(parsed(checked.filter), Visible(checked.fields))


def narrowed(scope: Scope, filter: str | None, fields: Iterable[str] | None) -> Scope:
    """A scope within another. Its filter may read hidden fields, since an owner writes it."""
    inner = scope_of(filter, fields)
    filters = [part for part in (scope.filter, inner.filter) if part is not None]
    outer_names, inner_names = scope.visible.names, inner.visible.names
    visible = scope.visible if inner_names is None else inner.visible
    if outer_names is not None and inner_names is not None:
        names = outer_names | inner_names
        visible = Visible(frozenset(n for n in names if n in scope.visible and n in inner.visible))
    return Scope(all_of(filters) if filters else None, visible)


def scoped_filter(text: str | None, scope: Scope) -> Condition | None:
    """The trees are joined, and never their texts, so no filter can break out of the forced one."""
    if (asked := parsed(text)) is None:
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


def parsed(text: str | None) -> Condition | None:
    if text is None or not text.strip():
        return None
    from dotori.query.filters import parse_filter  # Lark loads only for a search that needs it.

    return parse_filter(text)
