"""Find the stretches of a text that a query matched."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dotori.analysis import Analyzer
from dotori.analysis.locator import Sought, locator_for
from dotori.model.conditions import And, Condition, Not, Or, Phrase, Terms
from dotori.results import runs
from dotori.results.snippets import RUN_LENGTH, Mark, snippet


class FieldMatch(NamedTuple):
    text: str
    marks: Sequence[Mark]
    """In order of start. They may overlap."""
    best: Sequence[Mark]
    """The weightiest run of them that fits in a snippet."""
    score: float

    @property
    def html(self) -> str:
        return snippet(self.text, self.marks, self.best)

    @property
    def start(self) -> int:
        """Of the best run."""
        return self.best[0][0]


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


class Marker:
    """Marks some of a query's phrases, which go by their numbers, in many texts at once."""

    def __init__(
        self, analyzer: Analyzer, sought: Sequence[tuple[int, Phrase]], weights: Sequence[float]
    ) -> None:
        spellings: list[str] = []
        terms = []
        for number, phrase in sought:
            for slot, (choices, offset) in enumerate(phrase.slots):
                spellings += choices.terms
                terms += [(number, slot, offset, len(phrase.slots))] * len(choices.terms)
        self._locator = locator_for(analyzer)
        self._sought = Sought.of(spellings)
        self._terms = np.array(terms, runs.TERM)
        self._weights = np.array(weights, np.float64)

    def matches(self, texts: Sequence[str], most: int | None = None) -> list[FieldMatch | None]:
        """For each text, of which it reads `most` characters."""
        places = self._locator.places([text[:most] for text in texts], self._sought)
        keys, marks = np.empty((2, 4, len(places)), np.int64)
        runs.anchor(places, self._terms, keys)
        marks = marks[:, : runs.mark_phrases(places, self._terms, keys, np.lexsort(keys), marks)]
        marks = marks.take(np.lexsort(marks), axis=1)
        chosen = np.zeros(len(texts), runs.RUN)
        scratch = np.zeros((3, len(self._weights)), np.int64)
        runs.choose_runs(marks, self._weights, RUN_LENGTH, scratch, chosen)

        sought, ends, starts, _ = marks.tolist()
        listed = list(zip(starts, ends, sought, strict=True))
        found, first = [], 0
        for text, (end, best_first, best_end, score) in zip(texts, chosen.tolist(), strict=True):
            best = listed[best_first:best_end]
            found.append(FieldMatch(text, listed[first:end], best, score) if best else None)
            first = end
        return found
