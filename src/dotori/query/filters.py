"""The filter language. Programs write filters, so a malformed one is an error."""

import re
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from dotori.model.conditions import And, Condition, Exists, Not, OneOf, Or, Range
from dotori.model.documents import Scalar
from dotori.model.errors import InvalidFilter, LimitExceeded
from dotori.model.requests import MAX_FILTER_LENGTH
from dotori.model.values import as_number, as_time, looks_like_time

MAX_DEPTH = 32
MAX_TESTS = 1_000
"""Each test reads a whole column. A list of values is one test, however long."""

_STRING = r"""'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
_LETTER = r"""[^\s()\[\],=<>!&|;'"`]"""
# A keyword ends where a word would, or `a = 1 order = 2` would read as `a = 1 OR der = 2`.
_KEYWORDS = "\n".join(
    f"_{word}.2: /{word}(?!{_LETTER})/i"
    for word in ("AND", "OR", "NOT", "IN", "BETWEEN", "TO", "EXISTS", "IS", "NULL")
)
_GRAMMAR = rf"""
    ?either: both (_OR both)*
    ?both: unit (_AND unit)*
    ?unit: _NOT unit                        -> negate
         | "(" either ")"
         | field EQUALS value               -> equal
         | field COMPARES bound             -> compare
         | field _IN values                 -> one_of
         | field _NOT _IN values            -> none_of
         | field _BETWEEN bound _AND bound  -> between
         | field bound _TO bound            -> between
         | field _EXISTS                    -> exists
         | field _IS _NOT _NULL             -> exists
         | field _NOT _EXISTS               -> missing
         | field _IS _NULL                  -> missing
    values: "[" (value ("," value)* ","?)? "]" | "(" (value ("," value)* ","?)? ")"
    field: WORD | STRING
    value: WORD | STRING
    bound: WORD | STRING

    EQUALS.2: /==?|!=|<>/
    COMPARES: /[<>]=?/
    STRING: /{_STRING}/s
    WORD: /{_LETTER}+/
    {_KEYWORDS}
    %ignore /\s+/
"""
_BARE_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)")
_EXPONENT = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?[eE][+-]?[0-9]{1,2}")
# An unclosed quote takes the rest, so that no text is scanned twice.
_QUOTED = re.compile(rf"""{_STRING}|['"`].*""", re.DOTALL)
_ESCAPE = re.compile(r"""\\(['"\\])""")


class _Misplaced(Exception):
    def __init__(self, token: Token, advice: str) -> None:
        self.position, self.advice = token.start_pos or 0, advice


@lru_cache(maxsize=256)
def parse_filter(text: str) -> Condition:
    if len(text) > MAX_FILTER_LENGTH:
        raise LimitExceeded(f"The filter is longer than {MAX_FILTER_LENGTH:,} characters.")
    signs = re.findall(r"[()]", _QUOTED.sub("", text))
    if max(accumulate(1 if sign == "(" else -1 for sign in signs), default=0) > MAX_DEPTH:
        raise LimitExceeded(f"The filter nests parentheses more than {MAX_DEPTH} deep.")
    try:
        condition = cast(Condition, _parser().parse(text))
    except _Misplaced as fault:
        raise _pointing(text, fault.position, fault.advice) from None
    except UnexpectedInput as fault:
        ended = isinstance(fault, UnexpectedToken) and fault.token.type == "$END"
        position = len(text) if ended else fault.pos_in_stream or 0
        raise _pointing(text, position, _advice(text[position:], fault)) from None
    if _count_tests(condition) > MAX_TESTS:
        raise LimitExceeded(f"The filter has more than {MAX_TESTS:,} tests. List values with IN.")
    return condition


def _count_tests(condition: Condition) -> int:
    match condition:
        case And(parts) | Or(parts):
            return sum(map(_count_tests, parts))
        case Not(part):
            return _count_tests(part)
    return 1


def _advice(rest: str, fault: UnexpectedInput) -> str:
    if not isinstance(fault, UnexpectedToken):
        return "This quote is never closed" if rest[:1] in "'\"`" else "Use AND, OR and NOT"
    expected = fault.accepts or fault.expected
    if "EQUALS" in expected or "_TO" in expected:
        return "A field name is followed by =, !=, <, <=, >, >=, IN, BETWEEN or EXISTS"
    if "WORD" in expected:
        return "A field name should come here" if "_NOT" in expected else "A value should come here"
    if "COMMA" in expected:
        return "A comma or the end of the list should come here"
    if not expected or expected & {"_OR", "RPAR", "$END"}:
        if not rest:
            return "A parenthesis is never closed"
        if rest.startswith(")"):
            return "This parenthesis closes nothing"
        return "AND or OR should come here. Quote a value that has spaces or commas"
    names = {"LSQB": "[", "LPAR": "("}
    return f"{' or '.join(sorted(names.get(n, n.lstrip('_')) for n in expected))} should come here"


def _pointing(text: str, position: int, advice: str) -> InvalidFilter:
    before = re.sub(r"\s", " ", text[max(position - 60, 0) : position])
    after = re.sub(r"\s", " ", text[position : position + 40])
    width = len(before) + len(re.findall(r"[\u2e80-\ud7a3]", before))
    return InvalidFilter(
        f"The filter is malformed at position {position + 1}. {advice}.\n"
        f"  {before}{after}\n  {' ' * width}^"
    )


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="either", parser="lalr", transformer=_Builder())


@v_args(inline=True)
class _Builder(Transformer[Token, Condition]):
    def either(self, *parts: Condition) -> Condition:
        return Or(parts)

    def both(self, *parts: Condition) -> Condition:
        return And(parts)

    def negate(self, part: Condition) -> Condition:
        return part.part if isinstance(part, Not) else Not(part)

    def equal(self, field: str, sign: str, value: Scalar) -> Condition:
        return OneOf(field, (value,)) if sign in ("=", "==") else Not(OneOf(field, (value,)))

    def compare(self, field: str, sign: Any, bound: Scalar) -> Condition:
        return Range(field, ((sign.value, bound),))

    def one_of(self, field: str, values: tuple[Scalar, ...]) -> Condition:
        return OneOf(field, values)

    def none_of(self, field: str, values: tuple[Scalar, ...]) -> Condition:
        return Not(OneOf(field, values))

    def between(self, field: str, low: Scalar, high: Scalar) -> Condition:
        return Range(field, ((">=", low), ("<=", high)))

    def exists(self, field: str) -> Condition:
        return Exists(field)

    def missing(self, field: str) -> Condition:
        return Not(Exists(field))

    def values(self, *values: Scalar) -> tuple[Scalar, ...]:
        return values

    def field(self, token: Token) -> str:
        return _unquoted(token)

    def value(self, token: Token) -> Scalar:
        if token.type == "STRING":
            return _unquoted(token)
        if token[0] in "‘’“”":
            raise _Misplaced(token, "Write this quote as a straight one")
        if token.lower() in ("null", "none"):
            raise _Misplaced(token, "Ask for a missing value with: FIELD NOT EXISTS")
        if _BARE_NUMBER.fullmatch(token) and len(token) < 300:
            return float(token) if "." in token else int(token)
        return {"true": True, "false": False}.get(token.lower(), str(token))

    def bound(self, token: Token) -> Scalar:
        # A code such as 1E5 is never compared by size, so here it can only be a number.
        value = float(token) if _EXPONENT.fullmatch(token) else self.value(token)
        if as_number(value) is not None or as_time(value) is not None:
            return value
        if looks_like_time(value):
            raise _Misplaced(token, "There is no such date. Write it as 2025-12-31")
        if token.type == "WORD":
            raise _Misplaced(token, "Compare with a number, a date (2025-12-31) or quoted text")
        return value


def _unquoted(token: Token) -> str:
    if token.type == "WORD":
        return str(token)
    inner = token[1:-1].replace("''", "'") if token[0] == "'" else token[1:-1]
    return inner if token[0] == "`" else _ESCAPE.sub(r"\1", inner)
