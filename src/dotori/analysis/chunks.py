"""Cut a great deal of text into chunks, each of which can be analysed by itself."""

from collections.abc import Sequence

import numpy as np

from dotori.analysis.numbering import EMPTY, PADDING, Spans
from dotori.analysis.strings import SEPARATOR, Text
from dotori.native import helper, kernel
from dotori.native.bits import load_word, trailing_zeros

END_OF_TEXT = EMPTY
"""The number of the empty chunk that follows each text."""

_SPACE = 0x20
_EACH_BYTE = 0x0101010101010101
_IS_SIGN = np.array([byte < 0x80 and not chr(byte).isalnum() for byte in range(256)])
# Before an ASCII letter or digit, these signs part words just as a space does.
_SEPARATES = _IS_SIGN & ~np.isin(np.arange(256), list(b"-.'&_,+#"))


def chunks_of(texts: Sequence[str]) -> Spans:
    joined = bytearray([SEPARATOR]).join([*map(str.encode, texts), b" " * PADDING])
    text = np.frombuffer(joined, np.uint8)
    starts, ends = np.empty((2, len(text) // 2 + len(texts)), np.uint32)
    count = _find_chunks(Spans(text, starts, ends))
    return Spans(text, starts[:count], ends[:count])


@kernel
def _find_chunks(out: Spans) -> int:
    text = out.text
    read = count = 0
    while read < len(text):
        # Signs around a chunk never change its terms, and would multiply the distinct chunks.
        if _IS_SIGN[text[read]]:
            read += 1
            continue
        end = read if text[read] == SEPARATOR else _end_of_chunk(text, read)
        out.starts[count], out.ends[count] = read, end
        read, count = max(end, read + 1), count + 1
    return count


@helper
def _end_of_chunk(text: Text, start: int) -> int:
    end = start + 1 + _leading_letters(load_word(text, start + 1))
    while text[end] > _SPACE and text[end] != SEPARATOR:
        if _SEPARATES[text[end]] and text[end + 1] < 0x80 and not _IS_SIGN[text[end + 1]]:
            break
        end += 1
    while _IS_SIGN[text[end - 1]] and text[end - 1] != ord("+") and text[end - 1] != ord("#"):
        end -= 1
    return end


@helper
def _leading_letters(word: int) -> int:
    """How many of eight bytes, from the first, are ASCII letters. No branch can be mispredicted."""
    small = (word | 0x20 * _EACH_BYTE) & 0x7F * _EACH_BYTE
    # Each sum carries into its byte's top bit if the byte is at least that letter.
    from_a = small + (0x80 - ord("a")) * _EACH_BYTE
    past_z = small + (0x7F - ord("z")) * _EACH_BYTE
    return int(trailing_zeros((~from_a | past_z | word) & ~(0x7F * _EACH_BYTE)) >> 3)
