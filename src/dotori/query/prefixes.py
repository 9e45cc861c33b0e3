"""What an unfinished word may become."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dotori.analysis import GRAM_MARK, Kind, Word
from dotori.analysis.hangul import continuations, is_hangul
from dotori.model.conditions import Condition, Phrase, Terms
from dotori.model.retrieval import Snapshot


class Completions(NamedTuple):
    terms: list[str]
    """To score, the commonest first."""
    conditions: list[Condition]


def completions(
    snapshot: Snapshot, words: Sequence[Word], field: str | None, limit: int | None
) -> Completions:
    """With a limit the word is being typed, so its last Hangul syllable is unfinished too."""
    typed = "".join(word.text for word in words)
    if not is_hangul(typed):
        typed = "".join(part.spelling for part in words[0].of_kind(Kind.WORD))
        ways = [("", typed, typed)]
    else:
        ways = continuations(typed) if limit else [(typed[:-1], typed[-1], typed[-1])]
    whole: list[str] = []
    found = Completions([], [])
    for settled, low, high in ways:
        whole += snapshot.terms_between(settled + low, settled + high, limit)
        # Bigrams complete the words that span morphemes, or that MeCab misreads.
        lead = GRAM_MARK + settled[-1:]
        if settled and (last := snapshot.terms_between(lead + low, lead + high, limit)):
            grams = [(GRAM_MARK + a + b,) for a, b in pairwise(settled)] + [tuple(last)]
            slots = tuple((Terms(terms, field), place) for place, terms in enumerate(grams))
            found.conditions.append(Phrase(slots) if slots[1:] else slots[0][0])
            found.terms.extend(last)
    if whole:
        found.conditions.append(Terms(tuple(whole), field))
    return found._replace(terms=whole + found.terms)


def unfinished(words: Sequence[Word]) -> int:
    """How many of the last words are one unfinished word. 노트ㅂ is analysed as two."""
    attached = len(words) > 1 and words[-2].end == words[-1].start and is_hangul(words[-2].text)
    return 2 if attached and len(words[-1].text) == 1 and is_hangul(words[-1].text) else 1
