"""Algolia's four kinds of filter, as one of Dotori's. Names and values are always quoted."""

import re
from collections.abc import Callable, Iterator, Sequence

from dotori.model.errors import InvalidFilter

Clauses = Sequence[str | Sequence[str]]

TAGS = "_tags"

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[+-]?\d\d?)?"
_COMPARISON = re.compile(rf"([^<>=!]+)([<>!]?=|[<>]) *({_NUMBER})")
_BETWEEN = re.compile(rf"(.+): *({_NUMBER}) TO ({_NUMBER})")

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# Text in quotes, and times of day, are matched only so that their colons are left alone.
_COLON = re.compile(
    rf"""{_QUOTED}|`[^`]*`|['"`].*|\d{{4}}-\d\d-\d\dT\S+"""
    rf"""|(?P<range>:)(?= *{_NUMBER} TO )|:(?P<value> *[^\s()'"]*)""",
    re.DOTALL,
)


def filter_of(text: str, facets: Clauses, numbers: Clauses, tags: Clauses) -> str | None:
    tests = [
        *([_COLON.sub(_as_operator, text)] if text.strip() else ()),
        *_each(facets, _facet_test),
        *_each(numbers, _number_test),
        *_each(_tag_clauses(tags), lambda tag: _facet_test(f"{TAGS}:{tag}")),
    ]
    return " AND ".join(f"({test})" for test in tests) or None


def _as_operator(found: re.Match[str]) -> str:
    """`filters` is Dotori's own language, once `brand:Hana` and `price:1 TO 9` lose the colon."""
    if found["range"]:
        return " "
    if (value := found["value"]) is None:
        return found[0]
    # To Algolia these are words like any other.
    return f" = {_quoted(value.strip()) if value.strip().lower() in ('none', 'null') else value}"


def _each(clauses: Clauses, test: Callable[[str], str]) -> Iterator[str]:
    for clause in filter(None, clauses):
        yield " OR ".join(map(test, [clause] if isinstance(clause, str) else clause))


def _tag_clauses(tags: Clauses) -> Clauses:
    """InstantSearch joins the tags that must all be there with commas."""
    return [part for tag in tags for part in (tag.split(",") if isinstance(tag, str) else [tag])]


def _facet_test(refinement: str) -> str:
    field, colon, value = refinement.partition(":")
    if not colon:
        raise InvalidFilter(f'Write the facet filter "{refinement:.100}" as "FIELD:VALUE".')
    is_excluded = value.startswith("-")
    value = value[1:] if is_excluded or value.startswith("\\-") else value
    # A facet shows the boolean and the word alike.
    values = f"{_quoted(value)}, {value}" if value in ("true", "false") else _quoted(value)
    return f"{_quoted(field)} {'NOT IN' if is_excluded else 'IN'} [{values}]"


def _number_test(refinement: str) -> str:
    if compared := _COMPARISON.fullmatch(refinement):
        field, sign, number = compared.groups()
        return f"{_quoted(field.strip())} {sign} {number}"
    if between := _BETWEEN.fullmatch(refinement):
        return f"{_quoted(between[1])} {between[2]} TO {between[3]}"
    raise InvalidFilter(f'Write the numeric filter "{refinement:.100}" as "price>=10".')


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
