"""How unlikely it is that someone who meant one word typed another, in nats.

The costs are round figures for well-known habits. None was fitted to a list of misspellings.
"""

from functools import lru_cache
from itertools import permutations, takewhile
from operator import eq

from dotori.analysis.hangul import to_keys

LIKELY_COST = 7.0
"""Above this, two likely slips may explain a word better than its one unlikely slip does."""

_DOUBLING = 3.0
_SWAP = 4.0
SAME_SOUND = 4.5
_OMISSION = 5.5
_NEXT_KEY = 6.5
_STRAY = 7.5
_UNRELATED = 9.0
_AT_THE_START = 2.0
"""People seldom get a word's first letter wrong."""
_VOWEL_DISCOUNT = 1.0

_VOWELS = frozenset("aeiouy")
_SOUNDS = (
    "aeiou iy cs ck kq sz ct st mn gj fv bp dt "
    "ㅐㅔ ㅒㅖ ㅔㅖ ㅙㅚㅞ ㅢㅣ ㅢㅔ ㅗㅜ ㅓㅗ ㅓㅕ ㅏㅑ ㅗㅛ ㅜㅠ ㅡㅣ ㅡㅜ ㅏㅓ "
    "ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ ㅅㅈㅊㄷㅌ ㄴㄹ ㄴㅇ ㅇㅎ"
)
_SOUND_ALIKE = {pair for sounds in _SOUNDS.split() for pair in permutations(sounds, 2)}
_KEY_PLACES = {
    key: complex(column + row / 2, row)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, key in enumerate(keys)
}


def slip_cost(meant: str, typed: str) -> float:
    """The cheapest series of slips. Hangul comes spelled out in jamo."""
    # Only the stretch that differs needs the table.
    start = shared_start(meant, typed)
    shared_end = shared_start(meant[start:][::-1], typed[start:][::-1])
    places = range(start, len(typed) - shared_end)
    added = [_cost_of_adding(typed, j) for j in places]
    row = [0.0]
    for cost in added:
        row.append(row[-1] + cost)
    above = before = row
    for i in range(start, len(meant) - shared_end):
        omitted = _cost_of_omitting(meant, i)
        before, above, row = above, row, [row[0] + omitted]
        for column, j in enumerate(places):
            replaced = above[column] + _cost_of_replacing(meant[i], typed[j])
            cost = min(replaced, above[column + 1] + omitted, row[column] + added[column])
            if i > start and column and meant[i - 1 : i + 1] == typed[j] + typed[j - 1]:
                cost = min(cost, before[column - 1] + _SWAP)
            row.append(cost)
    return row[-1] + _AT_THE_START * (start == 0)


def shared_start(first: str, second: str) -> int:
    """How many letters two words have in common before they first differ."""
    return sum(takewhile(bool, map(eq, first, second)))


def _cost_of_omitting(meant: str, place: int) -> float:
    if meant[place] in _neighbours(meant, place):
        return _DOUBLING
    return _OMISSION - _VOWEL_DISCOUNT * (meant[place] in _VOWELS)


def _cost_of_adding(typed: str, place: int) -> float:
    letter, neighbours = typed[place], _neighbours(typed, place)
    if letter in neighbours:
        return _DOUBLING
    brushed = any(_are_next_keys(letter, neighbour) for neighbour in neighbours)
    return (_NEXT_KEY if brushed else _STRAY) - _VOWEL_DISCOUNT * (letter in _VOWELS)


def _cost_of_replacing(meant: str, typed: str) -> float:
    if meant == typed:
        return 0.0
    if (meant, typed) in _SOUND_ALIKE:
        return SAME_SOUND
    return _NEXT_KEY if _are_next_keys(meant, typed) else _UNRELATED


def _neighbours(word: str, place: int) -> str:
    return word[max(place - 1, 0) : place] + word[place + 1 : place + 2]


@lru_cache(maxsize=8_192)
def _are_next_keys(first: str, second: str) -> bool:
    here, there = (_KEY_PLACES.get(to_keys(letter).lower()) for letter in (first, second))
    return here is not None and there is not None and abs(here - there) < 1.2
