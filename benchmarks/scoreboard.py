"""Results against peers, as a table and as a chart in which losses show as plainly as wins."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from math import log2
from pathlib import Path
from typing import NamedTuple, Self

_LINE, _LEVEL, _DOUBLING, _WIDTH = 22, 520, 70, 820


class Result(NamedTuple):
    work: str
    unit: str
    ours: float
    peers: dict[str, float]
    more_is_better: bool = False

    @classmethod
    def of(
        cls, work: str, unit: str, values: Mapping[str, float], more_is_better: bool = False
    ) -> Self:
        peers = dict(values)
        return cls(work, unit, peers.pop("Dotori"), peers, more_is_better)

    @property
    def lead(self) -> float:
        """Over the best peer. Below 1, Dotori loses."""
        if self.more_is_better:
            return self.ours / max(self.peers.values())
        return min(self.peers.values()) / self.ours

    @property
    def row(self) -> str:
        peers = ", ".join(f"{name} {_figure(value)}" for name, value in self.peers.items())
        return f"| {self.work}, {self.unit} | {_figure(self.ours)} | {peers} | {self.lead:.2f} |"


def save(by_part: Mapping[str, Sequence[Result]], path: Path) -> None:
    path.write_text(json.dumps(by_part))


def load(path: Path) -> dict[str, list[Result]]:
    saved = json.loads(path.read_text()) if path.exists() else {}
    return {part: [Result(*row) for row in rows] for part, rows in saved.items()}


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(results: Sequence[Result]) -> str:
    header = "| Work | Dotori | Peers | Lead over the best |\n|---|---|---|---|"
    return "\n".join([header, *(result.row for result in results)])


def chart(results: Sequence[Result]) -> str:
    height = _LINE * (len(results) + 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        'font-family="sans-serif" font-size="13">',
        f'<rect width="{_WIDTH}" height="{height}" fill="white"/>',
        f'<text x="{_LEVEL - 8}" y="18" text-anchor="end">← a peer is better</text>',
        f'<text x="{_LEVEL + 8}" y="18">Dotori is better →</text>',
        f'<path d="M{_LEVEL} 6V{height - 6}" stroke="#888"/>',
    ]
    for line, result in enumerate(results, start=2):
        y, length = _LINE * line, _DOUBLING * log2(result.lead)
        colour = "#2f7d4f" if length >= 0 else "#c2452d"
        parts += [
            f'<text x="8" y="{y}">{escape(result.work)}</text>',
            f'<path d="M{_LEVEL} {y - 4}h{length:.0f}" stroke="{colour}" stroke-width="14"/>',
            f'<text x="{_LEVEL + max(length, 0) + 6:.0f}" y="{y}">{result.lead:.2f}×</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
