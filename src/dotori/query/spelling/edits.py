"""Guesses for a word with a slip in it, or with a space left out."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from dotori.analysis.hangul import from_jamo, is_hangul, to_jamo
from dotori.model.wording import Typos
from dotori.query.spelling.guess import Guess, Lexicon
from dotori.query.spelling.slips import slip_cost

_MISSING_SPACE = 10.0
_UNSEEN_COMPOUND = 2.0

PARTICLE = re.compile(
    "들?(?:에서|에게|으로|부터|까지|보다|이?란|인가요?|[은는이가을를의에로와과도만]){1,2}$"
)


def edits_allowed(word: str, typos: Typos) -> int:
    one, two = (typos.hangul_one, typos.hangul_two) if is_hangul(word) else (typos.one, typos.two)
    return (len(word) >= one) + (len(word) >= max(one, two))


def near(lexicon: Lexicon, word: str, edits: int) -> Iterator[Guess]:
    """A Korean word may carry a particle that no document puts after it. That is no slip."""
    particle = PARTICLE.search(word, 1)
    stem = word[: particle.start()] if particle else word
    for guess in _near_stem(lexicon, word, "", edits):
        if not (particle and guess.text.startswith(stem) and _is_particle(guess.text[len(stem) :])):
            yield guess
    if particle:
        yield from _near_stem(lexicon, stem, particle[0], edits)


def _is_particle(ending: str) -> bool:
    return not ending or bool(PARTICLE.fullmatch(ending))


def _near_stem(lexicon: Lexicon, stem: str, ending: str, edits: int) -> Iterator[Guess]:
    if edits_allowed(stem, lexicon.typos) >= edits:
        typed = to_jamo(stem)
        for meant, count in lexicon.gather(lambda words: words.near(typed, edits)).items():
            text = from_jamo(meant)
            if meant != typed and not (
                ending and text[:-1] == stem[: len(text) - 1] and _is_particle(text[-1])
            ):
                yield Guess(text + ending, count, slip_cost(meant, typed))


def split(lexicon: Lexicon, word: str) -> Iterator[Guess]:
    """Two or three known words run together. In Korean, one of two may also have a slip."""
    shortest = 2 if is_hangul(word) else 3
    cuts = range(shortest, len(word) - shortest + 1)
    ways = [
        [word[start:end] for start, end in pairwise((0, *chosen, len(word)))]
        for chosen in (*combinations(cuts, 1), *combinations(cuts, 2))
        if len(chosen) == 1 or chosen[1] - chosen[0] >= shortest
    ]
    pieces = list({piece for way in ways for piece in way})
    counts = dict(zip(pieces, lexicon.counts(pieces), strict=True))
    for way in ways:
        known = [counts[piece] for piece in way if counts[piece]]
        if _is_particle(way[-1]):
            continue
        if len(known) == len(way):
            yield Guess(" ".join(way), min(known), _MISSING_SPACE * (len(way) - 1))
        elif is_hangul(word) and len(way) == 2 and known:
            head, tail = (piece if counts[piece] else "" for piece in way)
            for text, count, cost in near(lexicon, way[1] if head else way[0], 1):
                yield Guess(head + text + tail, min(count, *known), cost + _UNSEEN_COMPOUND)
