"""Unicode normalisation that remembers where each character came from."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

_INVISIBLE = re.compile(r"[\u00ad\u200c-\u200f\u2060\ufeff\ufe00-\ufe0f]")
_CLUSTER = regex.compile(r"\X")
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_UNDECOMPOSABLE = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ё": "е"}
)


class Normalized(NamedTuple):
    """`text[i]` came from the characters `starts[i]` to `ends[i]` of the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def normalize(text: str) -> Normalized:
    """NFKC, except where it would glue a sign to a word or change a typed Hangul letter."""
    if _is_normal(text):
        return Normalized(text, range(len(text)), range(1, len(text) + 1))
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for cluster in _CLUSTER.finditer(text):
        pieces.append(piece := _normalize_cluster(cluster[0]))
        starts += [cluster.start()] * len(piece)
        ends += [cluster.end()] * len(piece)
    return Normalized("".join(pieces), starts, ends)


def normal_text(text: str) -> str:
    """The text of `normalize`, without the cost of its offsets."""
    return text if _is_normal(text) else "".join(map(_normalize_cluster, _CLUSTER.findall(text)))


def _is_normal(text: str) -> bool:
    return unicodedata.is_normalized("NFKC", text) and not _INVISIBLE.search(text)


def _normalize_cluster(cluster: str) -> str:
    first = cluster[0]
    if "ㄱ" <= first <= "ㆎ":
        return first
    if first in "™℠":
        return " "
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", cluster))
    # ㎏, ㈜ and ½ are words of their own. The ² of m² belongs to its word.
    if len(plain) > 1 and unicodedata.category(first) in ("So", "No"):
        return f" {plain} "
    return plain


def fold(word: str) -> str:
    """Drop case, and the accents of Latin and Greek letters. Other scripts need their marks."""
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_UNDECOMPOSABLE)
