"""Immutable trees that say which documents match: by their terms, or by their values."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from dotori.model.documents import Scalar


class Terms(NamedTuple):
    """Any of these terms, in one field or in every searched field."""

    terms: tuple[str, ...]
    field: str | None = None
    shares: tuple[float, ...] = ()
    """How much an occurrence of each term counts. With shares, the first term sets the idf."""
    rivals: bool = False
    """Whether only the best term in the best field counts, so that variants do not add up."""


class Phrase(NamedTuple):
    """Terms in one field, each at its offset from a common start."""

    slots: tuple[tuple[Terms, int], ...]


@dataclass(frozen=True, slots=True)
class OneOf:
    """The field has a value that equals one of these."""

    field: str
    values: tuple[Scalar, ...]


@dataclass(frozen=True, slots=True)
class Range:
    """The field has a value that passes every bound."""

    field: str
    bounds: tuple[tuple[Literal["<", "<=", ">", ">="], Scalar], ...]


@dataclass(frozen=True, slots=True)
class Exists:
    field: str


@dataclass(frozen=True, slots=True)
class Keys:
    """These very documents."""

    keys: frozenset[int]


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Condition"


Condition = Terms | Phrase | OneOf | Range | Exists | Keys | And | Or | Not

EVERYTHING = And(())
NOTHING = Or(())


def all_of(parts: Iterable[Condition]) -> Condition:
    return _combined(And, parts)


def any_of(parts: Iterable[Condition]) -> Condition:
    return _combined(Or, parts)


def _combined(kind: type[And | Or], parts: Iterable[Condition]) -> Condition:
    flat: dict[Condition, None] = {}
    for part in parts:
        if isinstance(part, kind):
            flat.update(dict.fromkeys(part.parts))
        else:
            flat[part] = None
    return next(iter(flat)) if len(flat) == 1 else kind(tuple(flat))


def spelled_out(ways: Collection[Condition]) -> set[tuple[str, str | None]] | None:
    """Each term with its field, if the conditions are all plain terms."""
    terms = [way for way in ways if isinstance(way, Terms)]
    return {(t, way.field) for way in terms for t in way.terms} if len(terms) == len(ways) else None


def fields_in(condition: Condition) -> set[str]:
    """The fields that a filter reads."""
    match condition:
        case And(parts) | Or(parts):
            return set().union(*map(fields_in, parts))
        case Not(part):
            return fields_in(part)
        case OneOf(field) | Range(field) | Exists(field):
            return {field}
    return set()
