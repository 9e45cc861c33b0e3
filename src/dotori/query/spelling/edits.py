"""Guesses for a word with a slip in it, or with a space left out."""

import re
from collections.abc import Iterator
from itertools import combinations

from dotori.analysis.hangul import from_jamo, is_hangul, to_jamo
from dotori.model.wording import Typos
from dotori.query.spelling.guess import Guess, Lexicon, ranked
from dotori.query.spelling.slips import shared_start, slip_cost

UNFINISHED = 5.0
_MISSING_SPACE = 10.0
_UNSEEN_COMPOUND = 2.0
_WAYS_KEPT = 6
_SHORTEST_START = 4
_WORDS_READ = 200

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
    # 고앙이를 may be 고앙 with two particles, or 고앙이 with one.
    for cut in range(len(stem), len(word)):
        if _is_particle(word[cut:]):
            yield from _near_stem(lexicon, word[:cut], word[cut:], edits)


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
    """Known words run together. In Korean, one of two may also have a slip."""
    korean = is_hangul(word)
    pieces = [word[start:end] for start, end in combinations(range(len(word) + 1), 2)]
    counts = dict(zip(pieces, lexicon.counts(pieces), strict=True))
    for way in _ways_to_cut(word, counts):
        words = way.text.split()
        if len(words) > 1 and not _is_particle(words[-1]):
            slight = len(words) > 3 or min(map(len, words)) < (2 if korean else 3)
            if korean or min(map(len, words)) > 1:
                yield way._replace(is_phrase=slight)
    for cut in range(2, len(word) - 1) if korean else ():
        head, tail = word[:cut], word[cut:]
        if bool(counts[head]) != bool(counts[tail]) and not _is_particle(tail):
            for guess in near(lexicon, tail if counts[head] else head, 1):
                text = head + guess.text if counts[head] else guess.text + tail
                count = min(guess.occurrences, counts[head] or counts[tail])
                yield Guess(text, count, guess.cost + _UNSEEN_COMPOUND)


def _ways_to_cut(word: str, counts: dict[str, int]) -> list[Guess]:
    """The likeliest few for each start of the word, built on those for the shorter starts."""
    ways: list[list[Guess]] = [[]]
    for end in range(1, len(word) + 1):
        found = [Guess(word[:end], count, 0.0)] if (count := counts[word[:end]]) else []
        found += [
            Guess(f"{way.text} {last}", min(way.occurrences, count), way.cost + _MISSING_SPACE)
            for start in range(1, end)
            if (count := counts[last := word[start:end]])
            for way in ways[start]
        ]
        ways.append(ranked(found)[:_WAYS_KEPT])
    return ways[-1]


def near_the_start(lexicon: Lexicon, word: str) -> Iterator[Guess]:
    """Common words that start one slip away from an unfinished one: hedph is headphones."""
    typed = to_jamo(word)
    if len(typed) < _SHORTEST_START or not edits_allowed(word, lexicon.typos):
        return
    for start in (typed[:1], typed[:2], typed[1::-1]):
        for meant, count in lexicon.starting(start, _WORDS_READ).items():
            if len(meant) > len(typed) and (fixed := _one_edit_from(typed, meant)):
                yield Guess(from_jamo(meant), count, slip_cost(fixed, typed) + UNFINISHED)


def _one_edit_from(typed: str, word: str) -> str | None:
    """The start of a longer word that is one edit from what was typed."""
    same = shared_start(typed, word)
    head, rest = typed[:same], typed[same:]
    letter = word[same]
    edits = head + rest[1::-1] + rest[2:], head + letter + rest, head + letter + rest[1:]
    return next(filter(word.startswith, (*edits, head + rest[1:])), None)
