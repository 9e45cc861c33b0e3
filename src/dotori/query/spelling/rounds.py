"""Which guesses to try for a word, in rounds: the cheap and likely ones first."""

from collections.abc import Iterator

from dotori.analysis import Analyzer
from dotori.analysis.hangul import is_hangul
from dotori.analysis.normal import fold
from dotori.query.readings import terms_of
from dotori.query.spelling import edits, korean
from dotori.query.spelling.guess import Guess, Lexicon, ranked
from dotori.query.spelling.inflections import better_spellings
from dotori.query.spelling.slips import LIKELY_COST, SAME_SOUND
from dotori.query.spelling.suspects import Known

_STRAY_OCCURRENCES = 2
"""A word as rare as this may be a misspelling itself."""
_COMMON_OCCURRENCES = 50


def rounds_of_guesses(
    lexicon: Lexicon, analyzer: Analyzer, typed: str, known: Known, typing: bool
) -> Iterator[Iterator[Guess]]:
    """Each the likeliest first. The more of a word is known, the likelier a guess must be."""
    word = fold(typed)

    def is_credible(guess: Guess) -> bool:
        if guess.is_phrase:
            return True
        if known is Known.PARTS and guess.cost > LIKELY_COST:
            return False
        # Other spacing or another particle would find nothing new.
        return not is_hangul(word) or terms(guess.text) != terms(typed)

    def terms(text: str) -> list[str]:
        return terms_of(analyzer.words(text))

    if known is Known.CODE:
        guesses = ranked(korean.other_layout(lexicon, typed, typing=False))
        yield (guess for guess in guesses if guess.cost <= korean.ON_PURPOSE)
    elif known is not Known.STEM:
        yield from (filter(is_credible, guesses) for guesses in _widening(lexicon, typed, typing))
    elif guesses := ranked(edits.near(lexicon, word, 1)):
        if is_hangul(word):
            yield (guess for guess in guesses if guess.cost <= SAME_SOUND)
        else:
            yield better_spellings(lexicon, analyzer.stem, word, guesses)


def _widening(lexicon: Lexicon, typed: str, typing: bool) -> Iterator[list[Guess]]:
    """The second round costs far more than the first, and is seldom needed."""
    word = fold(typed)
    close = [
        *edits.near(lexicon, word, 1),
        *korean.other_layout(lexicon, typed, typing),
        *korean.initials(lexicon, word, typing),
        *korean.finished(lexicon, word, typing=False),
    ]
    if any(map(_is_convincing, close)):
        yield ranked(close)
        close = []
    far = [
        *edits.near(lexicon, word, 2),
        *edits.split(lexicon, word),
        *korean.other_layout_with_slip(lexicon, typed),
        *(edits.near_the_start(lexicon, word) if typing else ()),
    ]
    yield ranked(close + far)


def _is_convincing(guess: Guess) -> bool:
    needed = _STRAY_OCCURRENCES if guess.cost <= LIKELY_COST else _COMMON_OCCURRENCES
    return guess.occurrences > needed
