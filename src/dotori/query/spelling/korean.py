"""Guesses for the wrong keyboard layout, for initial consonants, and for half a syllable."""

import re
from collections.abc import Iterator

from dotori.analysis import hangul
from dotori.query.spelling.edits import UNFINISHED, near
from dotori.query.spelling.guess import Guess, Lexicon, ranked

SYLLABLES = re.compile("[가-힣]+")

ON_PURPOSE = 2.0
_UNSEEN = 7.0
_COMPLETIONS = 32
_SOME_INITIALS = re.compile("[가-힣]*[ㄱ-ㅎ][가-힣ㄱ-ㅎ]*")


def other_layout(lexicon: Lexicon, typed: str, typing: bool) -> Iterator[Guess]:
    readings = _on_other_layout(typed)
    for meant, count in zip(readings, lexicon.counts(readings), strict=True):
        if count:
            yield Guess(meant, count, ON_PURPOSE)
        elif len(meant) > 2 and SYLLABLES.fullmatch(meant):
            # Three whole syllables are no accident, even if no document has them in one word.
            yield Guess(meant, 1, _UNSEEN)
        if typing:
            yield from (guess.dearer(ON_PURPOSE) for guess in finished(lexicon, meant, typing))


def other_layout_with_slip(lexicon: Lexicon, typed: str) -> Iterator[Guess]:
    for meant in [] if SYLLABLES.fullmatch(typed) else _on_other_layout(typed):
        if len(hangul.to_jamo(meant)) >= lexicon.typos.two:
            yield from (guess.dearer(_UNSEEN) for guess in near(lexicon, meant, 1))


def _on_other_layout(typed: str) -> list[str]:
    """Capitals may come from Shift, from Caps Lock or from a phone, so each way is read."""
    if hangul.is_hangul(typed):
        return [hangul.to_keys(typed).lower()]
    cases = (typed, typed.swapcase(), typed.lower()) if not typed.islower() else (typed,)
    return list(dict.fromkeys(map(hangul.from_keys, cases))) if typed.isascii() else []


def finished(lexicon: Lexicon, word: str, typing: bool) -> Iterator[Guess]:
    """노트ㅂ and 노트부 are 노트북. While it is being typed, a word may lack more than that."""
    start = hangul.to_jamo(word)
    if len(start) < 3 or not (typing or len(word) == 1 or SYLLABLES.fullmatch(word[:-1])):
        return
    for meant, count in lexicon.starting(start, _COMPLETIONS).items():
        text = hangul.from_jamo(meant)
        more = len(text) - len(word)
        if meant != start and (more <= 0 or typing or _is_cut_short(word, text)):
            yield Guess(text, count, UNFINISHED + max(more, 0))


def _is_cut_short(word: str, longer: str) -> bool:
    """Whether it ends in a loose letter, or in one that starts the last syllable: 에엌, 에어컨."""
    if not SYLLABLES.fullmatch(word):
        return True
    # One everyday syllable is a word of its own. EUC-KR has two bytes only for those.
    is_telling = len(word) > 1 or len(word.encode("euc_kr")) > 2
    return is_telling and len(longer) == len(word) + 1 and not longer.startswith(word)


def initials(lexicon: Lexicon, typed: str, typing: bool) -> Iterator[Guess]:
    """ㄴㅌㅂ, or 노ㅌㅂ. An input method runs ㅂ and ㅅ together, so those are parted again."""
    written = "".join(letter if letter >= "가" else hangul.to_jamo(letter) for letter in typed)
    if len(written) < 2 or not _SOME_INITIALS.fullmatch(written):
        return
    exact = _with_initials(lexicon, written, longer=False)
    yield from exact
    if typing or not exact:
        yield from _with_initials(lexicon, written, longer=True)
    if not exact and (several := _several_words(lexicon, written)):
        yield several


def _several_words(lexicon: Lexicon, written: str) -> Guess | None:
    """Take the longest word from the front, again and again."""
    found: list[Guess] = []
    while written:
        fronts = (written[:end] for end in range(len(written), 1, -1))
        word = next((g for front in fronts for g in _with_initials(lexicon, front, False)), None)
        if word is None:
            return None
        found.append(word)
        written = written[len(word.text) :]
    texts, counts, costs, _ = zip(*found, strict=True)
    return Guess(" ".join(texts), min(counts), sum(costs))


def _with_initials(lexicon: Lexicon, written: str, longer: bool) -> list[Guess]:
    low = "".join(hangul.to_jamo(letter)[0] for letter in written)
    high = low if longer else f"{low} "
    limit = _COMPLETIONS if low == written else 20 * _COMPLETIONS
    found = lexicon.gather(lambda words: words.with_initials(low, high, limit))
    return ranked(
        Guess(text, count, ON_PURPOSE + UNFINISHED * (len(text) > len(written)))
        for text, count in zip(map(hangul.from_jamo, found), found.values(), strict=True)
        if all(ours == theirs or ours < "가" for ours, theirs in zip(written, text, strict=False))
    )
