"""Documents and queries for the speed benchmarks: real paragraphs, and seeded synthetic ones."""

import gzip
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any
from uuid import UUID

import numpy as np
import orjson

from dotori.analysis.stopwords import ENGLISH

Document = dict[str, Any]

VOCABULARY = 500_000
_SYLLABLES = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aiou"]
_WORD = re.compile(r"[a-z]{2,}")


def debian_paragraphs(root: Path) -> list[Document]:
    """The paragraphs of dict-gcide, dict-wn and linux-doc-6.1, unpacked under one folder."""
    texts = (" ".join(paragraph.split()) for paragraph in _raw_paragraphs(root))
    prose = [text for text in texts if 10 <= len(_WORD.findall(text)) <= 400]
    return [{"id": f"p/{number}", "text": text} for number, text in enumerate(prose)]


def _raw_paragraphs(root: Path) -> Iterator[str]:
    for name, separator in (("gcide", r"\n\s*\n"), ("wn", r"\n(?=\S)")):
        packed = (root / f"usr/share/dictd/{name}.dict.dz").read_bytes()
        yield from re.split(separator, gzip.decompress(packed).decode(errors="replace"))
    for path in sorted((root / "usr/share/doc/linux-doc-6.1/html/_sources").rglob("*.txt")):
        yield from re.split(r"\n\s*\n", path.read_text(errors="replace"))


def korean_passages(data: Path) -> list[Document]:
    """Those of the two Korean search sets."""
    texts = []
    for name in ("ko-autorag", "ko-msmarco-mt"):
        with gzip.open(data / "search" / name / "corpus.jsonl.gz") as lines:
            texts += [orjson.loads(line)["text"] for line in lines]
    return [{"id": f"k/{number}", "text": text} for number, text in enumerate(texts)]


def synthetic(count: int, seed: int = 0, first: int = 0) -> list[Document]:
    """Made-up words by Zipf's law, in documents of 50 words on average."""
    random = np.random.default_rng(seed)
    chances = np.cumsum(1 / np.arange(10, VOCABULARY + 10))
    ends = np.cumsum(random.lognormal(3.8, 0.5, count).astype(int) + 1).tolist()
    drawn = _vocabulary()[np.searchsorted(chances, random.random(ends[-1]) * chances[-1])]
    return [
        {"id": f"s/{number}", "text": " ".join(drawn[start:end])}
        for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False), first)
    ]


@cache
def _vocabulary() -> np.ndarray:
    return np.array([_word(rank) for rank in range(VOCABULARY)], object)


def _word(rank: int) -> str:
    """Frequent words are short, as in a real language, and no stemmer changes any of them."""
    rank += len(_SYLLABLES)
    # The multiplier is prime to every power of 48, so it scatters the words of each length.
    length = len(np.base_repr(rank, 7)) // 2 + 2
    code = rank * 1_000_003 % len(_SYLLABLES) ** length
    return "".join(_SYLLABLES[code // 48**place % 48] for place in range(length))


def catalogued(documents: list[Document], seed: int = 0) -> list[Document]:
    """With one of 30 years to filter by, and one of 50 shelves, some far fuller, to count."""
    random = np.random.default_rng(seed)
    years = random.integers(1995, 2025, len(documents)).tolist()
    shelves = (50 * random.random(len(documents)) ** 2).astype(int).tolist()
    return [
        document | {"year": year, "shelf": f"shelf{shelf}"}
        for document, year, shelf in zip(documents, years, shelves, strict=True)
    ]


def with_random_ids(documents: list[Document], seed: int = 0) -> list[Document]:
    random = Random(seed)
    return [document | {"id": str(UUID(int=random.getrandbits(128)))} for document in documents]


def phrases(documents: list[Document], words: int, count: int, seed: int = 0) -> list[str]:
    """Words that stand in a row in some document, and are not all stop words."""
    random = np.random.default_rng([seed, words])
    found: list[str] = []
    while len(found) < count:
        text = documents[random.integers(len(documents))]["text"].lower().split()
        start = random.integers(len(text))
        run = text[start : start + words]
        if len(run) == words and all(map(_WORD.fullmatch, run)) and not ENGLISH.issuperset(run):
            found.append(" ".join(run))
    return found


def queries(documents: list[Document], words: int, count: int, seed: int = 0) -> list[str]:
    """Distinct words of one document each, so that common words are as common in queries."""
    random = np.random.default_rng([seed, words])
    found: list[str] = []
    while len(found) < count:
        text = documents[random.integers(len(documents))]["text"]
        choices = sorted(set(_WORD.findall(text.lower())) - ENGLISH)
        if len(choices) >= words:
            found.append(" ".join(random.choice(choices, words, replace=False)))
    return found
