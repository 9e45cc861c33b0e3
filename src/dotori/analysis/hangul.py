"""Hangul as it is typed: letter by letter, on the standard two-set keyboard."""

import re
from bisect import bisect_right
from functools import cache

from dotori.analysis.words import Kind, Word

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = [
    "",
    *"ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ".split(),  # noqa: SIM905
    *"ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ".split(),  # noqa: SIM905
]
_TWO_KEY_VOWELS = {
    "ㅗㅏ": "ㅘ",
    "ㅗㅐ": "ㅙ",
    "ㅗㅣ": "ㅚ",
    "ㅜㅓ": "ㅝ",
    "ㅜㅔ": "ㅞ",
    "ㅜㅣ": "ㅟ",
}
_TWO_KEY_VOWELS["ㅡㅣ"] = "ㅢ"
_CLUSTERS = dict(zip("ㄳㄵㄶㄺㄻㄼㄽㄾㄿㅀㅄ", (f for f in _FINALS if len(f) == 2), strict=True))

_SPELLINGS = [
    initial + vowel + final for initial in _INITIALS for vowel in _VOWELS for final in _FINALS
]
_SYLLABLE_OF = {spelling: chr(code) for code, spelling in enumerate(_SPELLINGS, ord("가"))}
_TO_JAMO = dict(enumerate(_SPELLINGS, ord("가"))) | str.maketrans(_CLUSTERS)

_KEYS = dict(
    zip(
        "qwertyuiopasdfghjklzxcvbnmQWERTOP",
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
        strict=True,
    )
)
_FROM_KEYS = str.maketrans({key.upper(): letter for key, letter in _KEYS.items()} | _KEYS)
_TO_KEYS = str.maketrans({letter: key for key, letter in _KEYS.items()})
_TO_KEYS |= {ord(vowel): pair.translate(_TO_KEYS) for pair, vowel in _TWO_KEY_VOWELS.items()}

# A consonant ends a syllable unless a vowel follows it.
_SYLLABLE = re.compile(
    f"[{_INITIALS}][ㅏ-ㅣ](?:(?:{'|'.join(sorted(_FINALS[1:], key=len)[::-1])})(?![ㅏ-ㅣ]))?"
)
_VOWEL_PAIR = re.compile("|".join(_TWO_KEY_VOWELS))


def is_hangul(text: str) -> bool:
    """Whether a word starts with a Hangul syllable or letter."""
    return "가" <= text[:1] <= "힣" or "ㄱ" <= text[:1] <= "ㅣ"


def morpheme_spans(word: Word) -> list[tuple[int, int]]:
    """Counted in a Hangul word's syllables. Its tokens' own offsets are those of the source."""
    ends = [gram.end for gram in word.of_kind(Kind.GRAM)]
    return [
        (part.position, min(1 + bisect_right(ends, part.end), len(word.text)))
        for part in (word.of_kind(Kind.WORD) if ends else ())
    ]


def to_jamo(text: str) -> str:
    """Spell syllables out: 닭 is ㄷㅏㄹㄱ. A consonant is one letter wherever it stands."""
    return text.translate(_TO_JAMO)


def from_jamo(letters: str) -> str:
    """Build syllables as an input method does. Letters that fit in none stay as they are."""
    return _SYLLABLE.sub(lambda syllable: _SYLLABLE_OF[syllable[0]], letters)


def from_keys(keys: str) -> str:
    """What the same keys type on the Korean layout: shxmqnr is 노트북."""
    letters = keys.translate(_FROM_KEYS)
    return from_jamo(_VOWEL_PAIR.sub(lambda pair: _TWO_KEY_VOWELS[pair[0]], letters))


def to_keys(text: str) -> str:
    """What the same keys type on the English layout."""
    return to_jamo(text).translate(_TO_KEYS)


def continuations(typed: str) -> list[tuple[str, str, str]]:
    """What a word may become when its last syllable is finished.

    Each is the syllables that are settled, and the first and last that the next one can be.
    놑 may be on its way to 노트, and 고 to 곰 or 관.
    """
    settled, letters = typed[:-1], to_jamo(typed[-1])
    if letters[0] not in _INITIALS or (len(letters) > 1 and typed[-1] in _CLUSTERS):
        return []
    found = [(settled, *_syllables_starting(letters))]
    if len(letters) > 2:
        found.append((settled + from_jamo(letters[:-1]), *_syllables_starting(letters[-1])))
    return found


@cache
def _syllables_starting(letters: str) -> tuple[str, str]:
    """The first and the last. Unicode sorts syllables much as their letters would sort."""
    per_initial = len(_VOWELS) * len(_FINALS)
    first = _INITIALS.index(letters[0]) * per_initial
    keys = to_keys(letters)
    codes = [first, first + per_initial - 1]
    if len(letters) > 1:
        first += _VOWELS.index(letters[1]) * len(_FINALS)
        nearby = range(first, min(first + 4 * len(_FINALS), codes[1] + 1))
        codes = [code for code in nearby if _SPELLINGS[code].translate(_TO_KEYS).startswith(keys)]
    return chr(ord("가") + codes[0]), chr(ord("가") + codes[-1])
