"""Hits and their list. Totals, documents and highlights are computed when they are read."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from dotori.model.documents import Document, Scalar, flatten
from dotori.model.errors import ExpiredResults
from dotori.model.explanation import Explanation
from dotori.model.lazy import lazy
from dotori.model.protocols import Store
from dotori.model.retrieval import Candidates, Snapshot
from dotori.model.scope import Visible
from dotori.model.settings import Settings
from dotori.results.highlighter import Highlighter, line_numbers, section_link
from dotori.results.marks import FieldMatch

if TYPE_CHECKING:
    from dotori.results.passages import Passage

Facets = dict[str, dict[Scalar, int]]

PARTIAL = "Part of the index is out of reach, so some results may be missing."

_HIGHLIGHTED_TOGETHER = 20
_OPTIONAL_PARTS = (
    "title",
    "url",
    "image",
    "lines",
    "reason",
    "reason_kind",
    "reason_item",
    "sponsored",
)
_optional_parts = attrgetter(*_OPTIONAL_PARTS)


class Page:
    """What the hits of one reply share. Their documents are loaded together."""

    def __init__(
        self,
        sequences: Sequence[int],
        load_versions: Callable[[Sequence[int]], dict[int, Document]],
        settings: Settings,
        visible: Visible,
        make_highlighter: Callable[[], Highlighter] | None = None,
    ) -> None:
        self._visible = visible
        self.settings = settings
        self._sequences = sequences
        self._load_versions = load_versions
        self._make_highlighter = make_highlighter
        self._matches: dict[int, dict[str, FieldMatch]] = {}

    @lazy
    def documents(self) -> dict[int, Document]:
        versions = self._load_versions(self._sequences).items()
        return {sequence: self._visible.project(document) for sequence, document in versions}

    @lazy
    def highlighter(self) -> Highlighter | None:
        return self._make_highlighter() if self._make_highlighter else None

    def matches(self, sequence: int) -> dict[str, FieldMatch]:
        """A document is highlighted with its neighbours, since that costs little more."""
        if sequence not in self._matches and self.highlighter:
            first = self._places[sequence] // _HIGHLIGHTED_TOGETHER * _HIGHLIGHTED_TOGETHER
            batch = self._sequences[first : first + _HIGHLIGHTED_TOGETHER]
            found = self.highlighter.matches([self.documents.get(each, {}) for each in batch])
            self._matches.update(zip(batch, found, strict=True))
        return self._matches.get(sequence, {})

    @lazy
    def _places(self) -> dict[int, int]:
        return {sequence: place for place, sequence in enumerate(self._sequences)}

    @classmethod
    def hits(
        cls,
        snapshot: Snapshot,
        candidates: Candidates,
        store: Store,
        settings: Settings,
        visible: Visible,
        make_highlighter: Callable[[], Highlighter] | None = None,
    ) -> list["Hit"]:
        ids, sequences = snapshot.identify(candidates)
        page = cls(sequences, store.versions, settings, visible, make_highlighter)
        return list(map(Hit, ids, candidates.scores.tolist(), sequences, repeat(page)))


class Hit:
    explanation: Explanation | None = None
    """With `explain=True`, a tree that adds up to the score."""
    reason: str | None = None
    """Why it is recommended, or which rule placed it."""
    reason_kind: str | None = None
    reason_item: dict[str, str] | None = None
    """The id and title of the item that the reason names."""
    sponsored: bool = False
    passage: "Passage | None" = None
    """With `passages=True`, the part of the document that this hit is."""

    def __init__(self, id: str, score: float, sequence: int, page: Page) -> None:
        self.id = id
        self.score = score
        self._sequence = sequence
        self._page = page

    @lazy
    def document(self) -> Document:
        """The version that matched, even if it has been replaced since."""
        if (document := self._page.documents.get(self._sequence)) is None:
            raise ExpiredResults(f'"{self.id}" has changed long since this search. Search again.')
        return document

    @lazy
    def highlights(self) -> dict[str, str]:
        """For each field that matched, its best passage as HTML with <mark>."""
        return {field: match.html for field, match in self._matches.items()}

    @property
    def title(self) -> str | None:
        return self._first(self._page.settings.title)

    @property
    def url(self) -> str | None:
        """The document's address. For a page with sections, that of the section that matched."""
        url = self._first(self._page.settings.url)
        return url and section_link(url, self.document, self._matches)

    @property
    def image(self) -> str | None:
        return self._first(self._page.settings.image)

    @property
    def lines(self) -> list[int]:
        """In a source file, the numbers of the lines that matched."""
        return line_numbers(self.document, self._matches)

    def to_dict(self) -> dict[str, Any]:
        reply = {
            "id": self.id,
            "score": self.score,
            "document": self.document,
            "highlights": self.highlights,
        }
        if any(optional := _optional_parts(self)):
            reply.update(compress(zip(_OPTIONAL_PARTS, optional, strict=True), optional))
        if self.explanation:
            reply["explanation"] = self.explanation.to_dict()
        return reply

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.4f})"

    @lazy
    def _matches(self) -> dict[str, FieldMatch]:
        return (
            self._page.matches(self._sequence) if self._page.highlighter and self.document else {}
        )

    def _first(self, field: str) -> str | None:
        if field not in self.document and "." not in field:
            return None
        for name, value in flatten(self.document):
            if name == field:
                return str(value)
        return None


class Understanding(NamedTuple):
    """How the query that ran differs from the one that was typed."""

    corrected: str | None = None
    dropped: tuple[str, ...] = ()


class Results:
    partial = False
    """On a cluster: a shard did not answer, so hits and counts leave its documents out."""

    def __init__(
        self, hits: list[Hit], count: Callable[[], int], facets: Facets, understood: Understanding
    ) -> None:
        self.hits = hits
        self.facets = facets
        self.corrected = understood.corrected
        self.dropped = list(understood.dropped)
        self._count = count

    @lazy
    def total(self) -> int:
        """Exactly how many hits can be paged through."""
        return self._count()

    @lazy
    def request_id(self) -> str:
        return secrets.token_hex(12)

    def to_dict(self) -> dict[str, Any]:
        names = ["total", "facets", "corrected", "dropped", "request_id"]
        names += ["partial"] if self.partial else []
        reply = {"hits": [hit.to_dict() for hit in self]} | {n: getattr(self, n) for n in names}
        # JSON's keys are all text, and JavaScript reorders those that look like numbers.
        typed = {f: list(v) for f, v in self.facets.items() if not set(map(type, v)) <= {str}}
        return reply | {"facet_values": typed} if typed else reply

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __repr__(self) -> str:
        return f"Results(total={self.total}, hits={self.hits})"

    def _repr_html_(self) -> str:
        from dotori.results.notebook import as_html

        return as_html(self)


def flag_partial(results: Results) -> None:
    """The total is settled now, while it may do without the same shard."""
    results.partial, results.total = True, results._count()
