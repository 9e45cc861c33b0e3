"""A hit that is one passage of a document."""

from dataclasses import dataclass
from typing import Any

from dotori.model.documents import SECTIONS, TEXT
from dotori.model.lazy import lazy
from dotori.results.highlighter import line_numbers, section_link
from dotori.results.hits import Hit
from dotori.results.marks import FieldMatch


@dataclass(frozen=True)
class Passage:
    text: str
    field: str
    start: int
    end: int
    """`text` is this slice of the field's value, in characters."""
    section: str | None
    """The heading that it stands under."""


class PassageHit(Hit):
    passage: Passage

    def __init__(self, source: Hit, score: float, passage: Passage) -> None:
        super().__init__(source.id, score, source._sequence, source._page)
        self.passage = passage

    @property
    def url(self) -> str | None:
        url = self._first(self._page.settings.url)
        here = [(self.passage.start, self.passage.end, 0)]
        match = {self.passage.field: FieldMatch("", here, here, 0.0)}
        return url and section_link(url, {SECTIONS: self.document.get(SECTIONS)}, match)

    @property
    def lines(self) -> list[int]:
        before = str(self.document.get(TEXT)).count("\n", 0, self.passage.start)
        return [before + line for line in line_numbers(self.document, self._matches)]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"passage": vars(self.passage).copy()}

    @lazy
    def _matches(self) -> dict[str, FieldMatch]:
        highlighter = self._page.highlighter
        alone = {self.passage.field: self.passage.text}
        return highlighter.matches([alone])[0] if highlighter else {}
