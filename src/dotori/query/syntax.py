"""The search box's operators. No text is an error: what does not parse is searched as words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

MAX_DEPTH = 32
"""Parentheses that nest deeper than this are ignored."""


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    field: str | None = None
    quoted: bool = False
    prefix: bool = False
    start: int = 0
    """In the query."""


@dataclass(frozen=True, slots=True)
class Group:
    """With no operator, its parts stood side by side, and `match` says how they combine."""

    operator: str | None
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Signed:
    """A part that is required (`+word`) or excluded (`-word`, `NOT word`)."""

    required: bool
    part: "Node"


Node = Text | Group | Signed

_ANY_OPERATOR = re.compile(r"""["“”()*:+-]|AND|OR|NOT""")
# A sign counts only at the start of a word, so "wi fi"-router and --force exclude nothing.
_LEAD = re.compile(r"""\s*(?P<sign>(?<![^\s(])[+-](?=[^\s+-]))?""")
_OPERATOR = re.compile(r"""(?:AND|OR|NOT)(?![^\s()"])|[()]""")
_FIELD = re.compile(r"""([^\s"():]+):(?=[^\s:/])""")
_QUOTED = re.compile(r"""["“]([^"“”]*)["”]""")
# A parenthesis that opens inside a word, as in print(x), is part of that word.
_WORD = re.compile(r"""[^\s()](?:[^\s()]|\([^\s()]*\)?)*""")


def parse(query: str, is_field: Callable[[str], bool]) -> Node:
    """`name:word` is a field search only if the collection has a field of that name."""
    tokens = list(_tokens(query, is_field)) if _ANY_OPERATOR.search(query) else []
    if all(isinstance(token, str) for token in tokens):
        # Someone who types only OR is looking for Oregon.
        return Text(query)
    return _Parser(tokens).sequence(None, depth=0)


@dataclass(frozen=True, slots=True)
class _Field:
    name: str


_Token = Text | _Field | str


def _tokens(query: str, is_field: Callable[[str], bool]) -> Iterator[_Token]:
    at, end = 0, len(query.rstrip())
    while at < end and (lead := _LEAD.match(query, at)):
        if lead["sign"]:
            yield lead["sign"]
        at = lead.end()
        if (field := _FIELD.match(query, at)) and is_field(field[1]):
            yield _Field(field[1])
            at = field.end()
        if found := _OPERATOR.match(query, at):
            yield found[0]
        elif found := _QUOTED.match(query, at):
            yield Text(found[1], quoted=True, start=at + 1)
        elif found := _WORD.match(query, at):
            yield Text(found[0].rstrip("*"), prefix=found[0].endswith("*"), start=at)
        at = found.end() if found else end


class _Parser:
    """NOT binds tightest, then AND, then OR, and last the space between two words."""

    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = tokens[::-1]

    def sequence(self, field: str | None, depth: int) -> Node:
        parts: list[Node] = []
        while self._tokens:
            if self._take(")"):
                if depth:
                    break
            elif part := self._joined_by("OR", field, depth):
                parts[-1:] = _run_together(parts[-1], part) if parts else [part]
        return Group(None, tuple(parts))

    def _joined_by(self, operator: str, field: str | None, depth: int) -> Node | None:
        parts = []
        while True:
            part = (
                self._joined_by("AND", field, depth)
                if operator == "OR"
                else self._unit(field, depth)
            )
            parts += [part] if part else []
            if not self._take(operator):
                return Group(operator, tuple(parts)) if parts[1:] else next(iter(parts), None)

    def _unit(self, field: str | None, depth: int) -> Node | None:
        excluded = required = False
        part: Node | None = None
        while not part and self._tokens and self._tokens[-1] not in ("AND", "OR", ")"):
            token = self._tokens.pop()
            if isinstance(token, _Field):
                field = token.name
            elif token in ("NOT", "-"):
                excluded = not excluded
            elif token == "+":
                required = True
            elif isinstance(token, Text):
                part = replace(token, field=field)
            elif depth < MAX_DEPTH:
                part = self.sequence(field, depth + 1)
        return Signed(not excluded, part) if part and (excluded or required) else part

    def _take(self, token: str) -> bool:
        found = bool(self._tokens) and self._tokens[-1] == token
        if found:
            self._tokens.pop()
        return found


def _run_together(first: Node, second: Node) -> list[Node]:
    """Neighbouring words become one text, so that a synonym can span them."""
    match first, second:
        case Text(text, field, False, False, start), Text(quoted=False) as rest if (
            rest.field == field
        ):
            return [replace(rest, text=text.ljust(rest.start - start) + rest.text, start=start)]
    return [first, second]
