"""The rules of alphabetic.py for chunks of ASCII, which most are, compiled."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.alphabetic import SHORTEST_JOINED_NUMBER
from dotori.analysis.numbering import PADDING, Spans
from dotori.analysis.strings import Strings, Text
from dotori.native import helper, kernel

CHUNK = np.dtype([(name, "u4") for name in ("first_token", "tokens", "width", "length")])
"""Where a chunk's tokens are listed and how many it has; its positions, and its words."""

_LOWER, _UPPER, _DIGIT, _JOINT, _FOREIGN = 1, 2, 4, 8, 16
_LETTER = _LOWER | _UPPER
_ALPHANUMERIC = _LETTER | _DIGIT
_KINDS = np.zeros(256, np.uint8)
_KINDS[ord("a") : ord("z") + 1] = _LOWER
_KINDS[ord("A") : ord("Z") + 1] = _UPPER
_KINDS[ord("0") : ord("9") + 1] = _DIGIT
_KINDS[list(b"-.'&_")] = _JOINT
_KINDS[0x80:] = _FOREIGN


class Spelled(NamedTuple):
    """The tokens of some chunks, before stemming. A chunk that is not ASCII has none."""

    chunks: NDArray[np.void]
    spellings: Spans
    positions: NDArray[np.uint32]
    is_real: NDArray[np.bool_]
    """Whether the spelling is a word that somebody wrote, and all letters."""


def spell(chunks: Strings) -> Spelled:
    room = int(chunks.starts[-1] - chunks.starts[0])
    text, (starts, ends, positions) = np.zeros(room + PADDING, np.uint8), np.empty((3, room), "u4")
    facts, is_real = np.zeros(chunks.size, CHUNK), np.empty(room, np.bool_)
    count = _spell(chunks, Spelled(facts, Spans(text, starts, ends), positions, is_real))
    spellings = Spans(text, starts[:count], ends[:count])
    return Spelled(facts, spellings, positions[:count], is_real[:count])


@kernel
def _spell(chunks: Strings, out: Spelled) -> int:
    """The parts are copied end to end, so pieces and joined forms are spans of the same bytes."""
    text, spelled = chunks.text, out.spellings.text
    count = size = 0
    for number in range(len(out.chunks)):
        read, end = _span(chunks, number)
        if _kinds_in(text, read, end) & _FOREIGN:
            continue
        first_token, width = count, 0
        while read < end:
            if not _is(text, read, _ALPHANUMERIC):
                read += 1
                continue
            code, position, has_more = size, width, True
            while has_more:
                part, part_end = size, _end_of_part(text, read)
                for byte in text[read:part_end]:
                    spelled[size] = byte
                    size += byte != ord(",")
                count = _add_part(out, count, part, size, width)
                width += 1
                read, has_more = _next_part(text, part_end)
            is_number = _kinds_in(spelled, code, size) == _DIGIT
            if width - position > 1 and (size - code >= SHORTEST_JOINED_NUMBER or not is_number):
                count = _add_token(out, count, code, size, position, False)
        chunk: Any = out.chunks[number]
        chunk.first_token, chunk.tokens = first_token, count - first_token
        chunk.width = chunk.length = width
    for index in range(size):
        spelled[index] += _is(spelled, index, _UPPER) * (ord("a") - ord("A"))
    return count


@helper
def _span(strings: Strings, number: int) -> tuple[int, int]:
    return int(np.int64(strings.starts[number])), int(np.int64(strings.starts[number + 1]) - 1)


@helper
def _end_of_part(text: Text, end: int) -> int:
    while _is(text, end, _ALPHANUMERIC) or _is_inside_number(text, end):
        end += 1
    sign = 2 if text[end] == ord("+") and text[end + 1] == ord("+") else int(text[end] == ord("#"))
    names_language = _is(text, end - 1, _LETTER) and not _is(text, end + sign, _LETTER)
    return end + sign if names_language else end


@helper
def _is_inside_number(text: Text, at: int) -> bool:
    if (text[at] != ord(".") and text[at] != ord(",")) or not _is(text, at - 1, _DIGIT):
        return False
    digits = 0
    while digits < 4 and _is(text, at + 1 + digits, _DIGIT):
        digits += 1
    return digits == 3 if text[at] == ord(",") else digits > 0


@helper
def _next_part(text: Text, at: int) -> tuple[int, bool]:
    """Where to read on after a part, and whether another part of its code starts there."""
    after = _past_joint(text, at)
    if text[at] == ord("'") and text[after] | 0x20 == ord("s"):
        is_last = not _is(text, _past_joint(text, after + 1), _ALPHANUMERIC)
        if is_last and _end_of_part(text, after) == after + 1:
            return after + 1, False  # A possessive is no part.
    return after, after > at and _is(text, after, _ALPHANUMERIC)


@helper
def _past_joint(text: Text, at: int) -> int:
    after = at + _is(text, at, _JOINT)
    while text[at] == ord("_") and text[after] == ord("_"):
        after += 1
    return after


@helper
def _add_part(out: Spelled, count: int, start: int, end: int, position: int) -> int:
    """The part itself, and its humps."""
    text = out.spellings.text
    kinds, has_sign = _kinds_in(text, start, end), not _is(text, end - 1, _ALPHANUMERIC)
    is_real = not has_sign and not kinds & _DIGIT
    count = _add_token(out, count, start, end, position, is_real)
    is_mixed = kinds & _LOWER != 0 and _kinds_in(text, start + 1, end) & _UPPER != 0
    at = start if has_sign or is_mixed else end
    while at < end:
        lower = _skip(text, at, end, _UPPER)
        hump_end = _skip(text, lower, end, _LOWER)
        if lower - at > 1:
            # The last capital belongs to the small letters after it.
            hump_end = lower - (hump_end > lower)
        if hump_end - (at if lower - at > 1 else lower) > 1 and hump_end - at < end - start:
            count = _add_token(out, count, at, hump_end, position, True)
        at = max(hump_end, at + 1)
    return count


@helper
def _add_token(out: Spelled, count: int, start: int, end: int, position: int, real: bool) -> int:
    out.spellings.starts[count], out.spellings.ends[count] = start, end
    out.positions[count], out.is_real[count] = position, real
    return count + 1


@helper
def _is(text: Text, at: int, kinds: int) -> bool:
    return bool(_KINDS[text[at]] & kinds)


@helper
def _skip(text: Text, at: int, end: int, kinds: int) -> int:
    while at < end and _is(text, at, kinds):
        at += 1
    return at


@helper
def _kinds_in(text: Text, start: int, end: int) -> int:
    kinds = 0
    for byte in text[start:end]:
        kinds |= _KINDS[byte]
    return kinds
