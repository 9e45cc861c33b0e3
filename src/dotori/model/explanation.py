"""Why a hit has its score."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Explanation:
    """A tree in which each node with children has their sum as its value."""

    name: str
    value: float
    children: tuple[Self, ...] = ()
    details: dict[str, float] = field(default_factory=dict)
    """The inputs of the formula, such as `idf` and `tf`."""

    def to_dict(self) -> dict[str, Any]:
        children = [child.to_dict() for child in self.children]
        return {"name": self.name, "value": self.value, **self.details, "children": children}

    def __str__(self) -> str:
        return "\n".join(self._lines(""))

    def _lines(self, indent: str) -> Iterator[str]:
        details = ", ".join(f"{name} {value:.4g}" for name, value in self.details.items())
        yield f"{indent}{self.value:.4f} {self.name}" + (f" ({details})" if details else "")
        for child in self.children:
            yield from child._lines(indent + "  ")


def sum_of(name: str, children: Iterable[Explanation]) -> Explanation:
    parts = tuple(children)
    return Explanation(name, sum((part.value for part in parts), 0.0), parts)
