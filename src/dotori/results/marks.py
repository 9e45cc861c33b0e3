"""Find the stretches of a text that a query matched."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dotori.analysis import Analyzer
from dotori.model.conditions import And, Condition, Not, Or, Phrase, Terms


class Mark(NamedTuple):
    start: int
    end: int
    sought: int
    """Which of the query's terms and phrases matched here."""


def sought_in(condition: Condition, wanted: bool = True) -> Iterator[Phrase]:
    """The terms and phrases that a query asks for. A term is a phrase of one."""
    match condition:
        case And(parts) | Or(parts):
            for part in parts:
                yield from sought_in(part, wanted)
        case Not(part):
            yield from sought_in(part, not wanted)
        case Terms() if wanted:
            yield Phrase(((condition, 0),))
        case Phrase() if wanted:
            yield condition


def find_marks(analyzer: Analyzer, text: str, sought: Sequence[tuple[int, Phrase]]) -> list[Mark]:
    """In order of start. Marks may overlap."""
    terms = {term for _, phrase in sought for slot, _ in phrase.slots for term in slot.terms}
    spans: dict[str, dict[int, tuple[int, int]]] = defaultdict(dict)
    for word in analyzer.words_around(text, terms):
        for token in word.tokens:
            if token.term in terms:
                span = word.start + token.start, word.start + token.end
                spans[token.term][word.position + token.position] = span
    marks = []
    for number, phrase in sought:
        slots = [
            {
                at - offset: span
                for term in spans.keys() & slot.terms
                for at, span in spans[term].items()
            }
            for slot, offset in phrase.slots
        ]
        for start in set(slots[0]).intersection(*slots[1:]):
            marks += [Mark(*slot[start], number) for slot in slots]
    return sorted(marks)
