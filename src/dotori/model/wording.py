"""Settings for how people word their queries: their typos, and their synonyms."""

import re
from io import StringIO
from itertools import islice
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from dotori.model.options import Options, at_most

MAX_SYNONYM_RULES = 100_000
MAX_WORDINGS = 1_000
"""A query analyses and seeks each wording of a rule that it meets."""

_UNESCAPED = r"(?<!\\)"
_SOLR_WORD = re.compile(r"(?:[^,]++|(?<=\\),)++")


class Typos(Options):
    """The shortest words that may be one edit, and two edits, from the right spelling."""

    enabled: bool = True
    one: Annotated[int, Field(ge=1)] = 3
    two: Annotated[int, Field(ge=1)] = 6
    hangul_one: Annotated[int, Field(ge=1)] = 2
    """In syllables. The edits themselves are of jamo."""
    hangul_two: Annotated[int, Field(ge=1)] = 4


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Wordings = Annotated[tuple[Wording, ...], at_most(MAX_WORDINGS, least=1), BeforeValidator(_listed)]


class OneWay(Options):
    """A search for any of `query` also finds each of `finds`, and not the other way round."""

    query: Wordings
    finds: Wordings


def _from_solr(rules: Any) -> Any:
    """Among the rules, a string is a line of a Solr synonyms file. So is a whole file's text."""
    if isinstance(rules, str):
        rules = StringIO(rules, newline=None)
    elif not isinstance(rules, list | tuple):
        raise ValueError('write a list, such as [["tv", "television"], "couch => sofa"]')
    read = (_rule(rule, number) for number, rule in enumerate(rules, start=1))
    return list(islice((rule for rule in read if rule is not None), MAX_SYNONYM_RULES + 1))


def _rule(rule: Any, number: int) -> Any:
    if isinstance(rule, str):
        if not (line := rule.strip().lstrip("\ufeff")) or line.startswith("#"):
            return None
        sides = [_solr_words(side) for side in re.split(f"{_UNESCAPED}=>", line, maxsplit=2)]
        if len(sides) > 2 or not all(sides):
            raise ValueError(f'line {number}, "{line:.80}", needs words on both sides of one =>')
        rule = {"query": sides[0], "finds": sides[1]} if sides[1:] else sides[0]
    if isinstance(rule, list | tuple) and len(rule) < 2:
        raise ValueError(f"line {number}, {rule!s:.80}, needs two or more words, with commas")
    if isinstance(rule, list | tuple) and len(rule) > MAX_WORDINGS:
        raise ValueError(
            f"line {number} has over {MAX_WORDINGS:,} synonyms. Put each set on a line"
        )
    return rule


def _solr_words(side: str) -> list[str]:
    """One more than is allowed, at most."""
    words = (re.sub(r"\\(.)", r"\1", found[0]).strip() for found in _SOLR_WORD.finditer(side))
    return list(islice(filter(None, words), MAX_WORDINGS + 1))


Synonyms = Annotated[
    tuple[tuple[Wording, ...] | OneWay, ...],
    at_most(MAX_SYNONYM_RULES),
    BeforeValidator(_from_solr),
]
