"""Two wordings that differ between two queries, and what speaks for them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from dotori.insights.outcomes import Outcome

MOST_WORDS = 3
MOST_CHARACTERS = 60

Pair = tuple[str, str]

_OPERATOR = re.compile(r'["*:()]|(^| )[-+]')


@dataclass
class Case:
    searchers: set[str | None] = field(default_factory=set)
    examples: Counter[Pair] = field(default_factory=Counter)
    documents: Counter[str] = field(default_factory=Counter)
    simulated: bool = False

    def add(self, queries: Pair, clicked: Iterable[Outcome]) -> None:
        for outcome in clicked:
            self.searchers.add(outcome.searcher)
            self.examples[queries] += 1
            self.documents.update(outcome.clicks.keys())
            self.simulated |= outcome.simulated


def difference(one: str, other: str) -> Pair | None:
    """What stands in place of what. None if words were only added, dropped, moved or finished."""
    these, those = one.split(), other.split()
    for end in (0, -1):
        while these and those and these[end] == those[end]:
            del these[end], those[end]
    if set(these) & set(those) or max(len(these), len(those)) > MOST_WORDS:
        return None
    this, that = " ".join(these), " ".join(those)
    short, long = sorted(("".join(these), "".join(those)), key=len)
    is_wording = _is_wording(this) and _is_wording(that)
    return (this, that) if is_wording and not long.startswith(short) else None


def phrases(query: str) -> Iterator[str]:
    """Each run of words that could be one side of a pair."""
    words = query.split()
    for start in range(len(words)):
        for end in range(start + 1, min(start + MOST_WORDS, len(words)) + 1):
            yield " ".join(words[start:end])


def _is_wording(text: str) -> bool:
    """One size or year in place of another is no synonym."""
    is_plain = not (_OPERATOR.search(text) or text[:1].isdigit())
    return is_plain and len(text) <= MOST_CHARACTERS and any(map(str.isalpha, text))
