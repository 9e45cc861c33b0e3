"""Tell a misspelling that happens to have a known stem from a form that no document uses.

"accesing" has the stem of a stray "acces", and should be respelled. "running" has that of "run",
and should not.
"""

import re
from collections.abc import Callable, Iterator

from dotori.query.spelling.guess import Guess, Lexicon, commonness
from dotori.query.spelling.slips import LIKELY_COST

_REGULAR_ENDING = re.compile(r"(?:(?<=(.))\1)?(?:[iey]?(?:e?s|ed|ing|ly)|[ey])$")
_USUAL_LENGTH = 7
_MOST_DOUBT = 2.5
_WORDS_READ = 100


def better_spellings(
    lexicon: Lexicon, stem: Callable[[str], str], typed: str, guesses: list[Guess]
) -> Iterator[Guess]:
    """The guesses that are likelier than that the word is right as it stands."""
    term = stem(typed)
    start = term.rstrip("ie") or term
    nearby = lexicon.starting(start, _WORDS_READ)
    family = {word: count for word, count in nearby.items() if stem(word) == term}
    regular = sum(count for word, count in family.items() if _root(word) == _root(typed))
    if family and not regular:
        as_typed = commonness(sum(family.values())) - LIKELY_COST
    else:
        # With no family, its term comes from a joined form, as that of wifi does from Wi-Fi.
        # The longer a word, the less likely it is to lie near another by chance.
        as_typed = commonness(regular + 1) + max(_USUAL_LENGTH - len(typed), -_MOST_DOUBT)

    def is_better(guess: Guess) -> bool:
        if stem(guess.text) == term:
            # Both find the same documents, so only a slip before the ending is worth a mention.
            return guess.cost <= LIKELY_COST and guess.text[-1] == typed[-1]
        return guess.likelihood > as_typed

    return filter(is_better, guesses)


def _root(word: str) -> str:
    return _REGULAR_ENDING.sub("", word)
