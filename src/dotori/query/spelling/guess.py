"""A guess at what was meant, and the words that guesses are drawn from."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from dotori.analysis.hangul import to_jamo
from dotori.model.retrieval import Vocabulary
from dotori.model.wording import Typos

_DISCOUNT = 0.75


def commonness(occurrences: int) -> float:
    """In nats. The usual absolute discount doubts a word seen once, which may be a slip itself."""
    return math.log(occurrences - _DISCOUNT)


class Guess(NamedTuple):
    text: str
    occurrences: int
    cost: float
    """How unlikely it is that someone who meant this typed that, in nats."""
    is_phrase: bool = False
    """Whether its words are too slight to believe, unless a document has them in a row."""

    @property
    def likelihood(self) -> float:
        return commonness(self.occurrences) - self.cost

    def dearer(self, cost: float) -> "Guess":
        return self._replace(cost=self.cost + cost)


def ranked(guesses: Iterable[Guess]) -> list[Guess]:
    """The likeliest first, and each text once."""
    best: dict[str, Guess] = {}
    for guess in sorted(guesses, key=lambda guess: (-guess.likelihood, guess.text)):
        best.setdefault(guess.text, guess)
    return list(best.values())


class Lexicon(NamedTuple):
    vocabularies: Sequence[Vocabulary]
    typos: Typos

    def counts(self, words: Sequence[str]) -> list[int]:
        spelled = list(map(to_jamo, words))
        return list(map(sum, zip(*(v.counts(spelled) for v in self.vocabularies), strict=True)))

    def starting(self, letters: str, limit: int) -> Counter[str]:
        return self.gather(lambda words: words.between(letters, letters, limit))

    def gather(self, ask: Callable[[Vocabulary], Counter[str]]) -> Counter[str]:
        first, *others = map(ask, self.vocabularies)
        return sum(others, first)
