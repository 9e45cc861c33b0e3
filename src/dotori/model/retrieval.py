"""What is asked of an index, and what it answers."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from dotori.model.conditions import Condition, Terms
from dotori.model.documents import Scalar
from dotori.model.explanation import Explanation
from dotori.model.signals import Signal


@dataclass(frozen=True, eq=False)
class Scoring:
    """How terms are scored. Indexes cache by identity, so make one for each version of settings."""

    formula: Literal["bm25f", "bm25", "tfidf"]
    k1: float
    b: float
    weight: Callable[[str], float]
    """A field with weight 0 is searched only where a query names it."""
    any_length: frozenset[str] = frozenset()
    """The fields whose length BM25F does not hold against them."""


UNSCORED = Scoring("bm25", 0.0, 0.0, lambda field: 1.0)


class Rows(Protocol):
    """Some documents, as parallel arrays."""

    @property
    def keys(self) -> NDArray[np.int64]: ...

    def numbers(self, field: str) -> NDArray[np.float64]:
        """Each document's greatest number in the field, or NaN."""

    def times(self, field: str) -> NDArray[np.float64]:
        """Each document's latest time in the field, in Unix seconds, or NaN."""


class Boosts(Protocol):
    """Multipliers of the text score, from 1 up. Indexes cache these by identity too."""

    @property
    def signals(self) -> Sequence[Signal]:
        """The formula, for an index that computes it by itself."""

    def __call__(self, rows: Rows) -> NDArray[np.float64]: ...

    def __hash__(self) -> int: ...


class KeySet(Protocol):
    """Some documents. A remote index answers `size` and `holds` without listing them."""

    @property
    def size(self) -> int: ...

    @property
    def keys(self) -> NDArray[np.int64]: ...

    @property
    def by_key(self) -> NDArray[np.bool_]: ...

    def holds(self, keys: NDArray[np.int64]) -> NDArray[np.bool_]: ...


class Allowed(NamedTuple):
    """Implements `KeySet`."""

    by_key: NDArray[np.bool_]
    size: int

    @classmethod
    def of(cls, keys: NDArray[np.int64]) -> Self:
        by_key = np.zeros(int(keys.max(initial=0)) + 1, np.bool_)
        by_key[keys] = True
        return cls(by_key, len(keys))

    @property
    def keys(self) -> NDArray[np.int64]:
        return np.flatnonzero(self.by_key)

    def holds(self, keys: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.logical_and(keys < len(self.by_key), self.by_key.take(keys, mode="clip"))


class Retrieval(NamedTuple):
    clauses: Mapping[Terms, float]
    """What adds to the score, with a weight for each. A clause's terms count as one term."""
    condition: Condition | None
    """What a document must hold. None stands for any of the clauses."""
    scoring: Scoring
    filter: Condition | None = None
    boosts: Boosts | None = None


class Pair(NamedTuple):
    """Two terms of a query, and how many positions the second came after the first."""

    first: Terms
    second: Terms
    distance: int


class SortField(NamedTuple):
    field: str
    descending: bool


class Candidates(NamedTuple):
    """Documents on their way through the funnel, best first."""

    keys: NDArray[np.int64]
    scores: NDArray[np.float64]
    handles: NDArray[np.int64]
    """Only the snapshot that gave them knows what these mean."""

    def take(self, which: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Self:
        return type(self)(self.keys[which], self.scores[which], self.handles[which])

    def ranked(self) -> Self:
        """By score, with ties broken by key."""
        return self.take(np.lexsort((self.keys, -self.scores)))


class Closeness(NamedTuple):
    """For each pair and each candidate: how often the terms stand as typed, and how often near."""

    adjacent: NDArray[np.float64]
    near: NDArray[np.float64]


class FieldCounts(NamedTuple):
    """One field of some candidates."""

    frequencies: NDArray[np.float64]
    """For each clause and each candidate, how often the field holds the clause's terms."""
    lengths: NDArray[np.float64]
    """The field's words, for each candidate that holds any clause in it."""
    average_length: float


class Matches(Protocol):
    """One retrieval against one snapshot."""

    def top(self, count: int, sort: Sequence[SortField] = ()) -> Candidates: ...

    def count(self, group_by: str | None = None) -> int: ...

    def facet(self, field: str, group_by: str | None = None) -> dict[Scalar, int]: ...

    def histogram(self, field: str, edges: Sequence[float], group_by: str | None) -> list[int]:
        """Counts below the first edge, from each edge up to the next, and from the last one up."""

    def idf(self, terms: Terms) -> float: ...

    def documents_holding(self, terms: Terms) -> int:
        """How many documents hold a clause, whatever the filter. 0 for what is no clause."""

    def exists(self, condition: Condition) -> bool:
        """Whether any document that the filter allows meets another condition."""

    def leaders(self, count: int) -> Candidates:
        """The best scores that the filter allows, whether or not they meet the condition."""

    def passing(self, condition: Condition, candidates: Candidates) -> NDArray[np.bool_]: ...

    def closeness(self, pairs: Sequence[Pair], candidates: Candidates, reach: int) -> Closeness: ...

    def field_counts(self, candidates: Candidates) -> dict[str, FieldCounts]:
        """For each field in which any candidate holds any clause."""

    def explain(self, candidate: Candidates) -> Explanation:
        """The text score of one candidate, before boosts."""


class Vocabulary(Protocol):
    """Real words, with Hangul spelled out in jamo, and how often each occurs.

    It knows nothing of scopes or deletions: a word from here must be found before it is shown.
    """

    def counts(self, words: Sequence[str]) -> list[int]: ...

    def near(self, word: str, edits: int) -> Counter[str]: ...

    def between(self, low: str, high: str, limit: int) -> Counter[str]:
        """The commonest words from `low` to the last that starts with `high`."""

    def with_initials(self, low: str, high: str, limit: int) -> Counter[str]:
        """The commonest Hangul words whose initial consonants lie in such a range."""


class Snapshot(Protocol):
    """An index at one moment. Later writes never change an embedded one."""

    @property
    def sequence(self) -> int:
        """It reflects the store up to this change."""

    @property
    def analysis(self) -> tuple[str, tuple[str, ...]]:
        """The language and user words that built it. Queries use these until a rebuild ends."""

    @property
    def fields(self) -> frozenset[str]: ...

    def __len__(self) -> int: ...

    def match(self, retrieval: Retrieval) -> Matches: ...

    @property
    def vocabulary(self) -> Vocabulary: ...

    def terms_between(self, low: str, high: str, limit: int | None = None) -> list[str]:
        """The terms from `low` to the last that starts with `high`, and those of such words.

        The commonest come first.
        """

    def links(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The keys at the two ends of each link between two documents."""

    def keys_passing(self, filter: Condition | None) -> NDArray[np.int64]:
        """The keys of the documents that pass a filter, ascending."""

    def allowed(self, condition: Condition | None, scoring: Scoring = UNSCORED) -> KeySet:
        """The documents that meet a condition, with terms sought where `scoring` seeks them."""

    def median(self, field: str) -> float | None:
        """Of the documents' greatest numbers in a field, among those above 0."""

    def rows_of(self, candidates: Candidates) -> Rows:
        """A few documents, in the order given."""

    def candidates(self, keys: NDArray[np.int64], scores: NDArray[np.float64]) -> Candidates:
        """Documents that were found elsewhere, in the order given, less those that are gone."""

    def identify(self, candidates: Candidates) -> tuple[list[str], list[int]]:
        """The candidates' ids, and the sequence numbers of the versions that matched."""

    def values(self, candidates: Candidates, field: str) -> list[Scalar | None]:
        """Each candidate's least value in the field."""
