"""Rerank one request's list. Its order never depends on how much of it is asked for."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from dotori.model.conditions import Condition, Not, all_of, any_of
from dotori.model.reranking import Reranking, Rule
from dotori.model.retrieval import Candidates, Snapshot
from dotori.model.values import group_key
from dotori.ranking.reranking.variety import Cap, groups_of, varied_order

Top = Callable[[int, Condition | None], Candidates]
"""Gives so many of the best candidates that pass the plan's filter, and a condition too."""


class Signals(Protocol):
    def likeness(self, candidates: Candidates) -> NDArray[np.floating]:
        """For each two candidates, how alike they are, from 0 to 1."""

    def popularity(self, keys: NDArray[np.int64]) -> NDArray[np.floating]:
        """About how many users took to each."""


class Action(NamedTuple):
    rule: Rule
    target: Condition


class Placement(NamedTuple):
    """One candidate at a fixed position, counted from 1."""

    position: int
    candidate: Candidates
    kind: str


class Reranked(NamedTuple):
    candidates: Candidates
    placed: dict[int, str]
    """By key, the kind of placement that a candidate owes its position to."""

    def label(self, hits: Sequence[Any], offset: int) -> None:
        """Mark the hits of a page that a rule placed."""
        for hit, key in zip(hits, self.candidates.keys[offset:].tolist(), strict=False):
            if (kind := self.placed.get(key)) in ("pinned", "sponsored"):
                hit.reason, hit.reason_kind = str(kind).capitalize(), kind
                hit.sponsored = kind == "sponsored"


class Plan:
    def __init__(
        self, options: Reranking, filter: Condition | None, actions: Sequence[Action] = ()
    ) -> None:
        self.filter = filter
        """The request's, less what is hidden. Totals and facets must use it too."""
        self._options = options
        self._boosts = [action for action in actions if action.rule.action == "boost"]
        # Sponsors go first, so that one who is also pinned is still labelled.
        self._pins = [a for kind in ("sponsor", "pin") for a in actions if a.rule.action == kind]
        self.buried = _either(a.target for a in actions if a.rule.action == "bury")
        self.placed_ids = _either(action.target for action in self._pins if action.rule.ids)
        """The documents that are shown even if the query does not match them."""

    def rerank(
        self,
        snapshot: Snapshot,
        top: Top,
        depth: int,
        signals: Signals,
        reserved: Sequence[Placement] = (),
    ) -> Reranked:
        """The first `depth` candidates. `reserved` are placed after the rules have had theirs."""
        placements = _without_clashes([*self._placements(snapshot, top), *reserved])
        placed = {int(p.candidate.keys[0]): p.kind for p in placements}
        window, needed = self._options.window, depth + len(placed)
        best = top(max(needed, window), self.buried and Not(self.buried))
        head = self._rescored(best.take(slice(window)), top, signals)
        tail = _without(best.take(slice(window, None)), head.keys)
        head = self._varied(snapshot, _without(head, list(placed)), depth, signals)
        ranked = joined(head, tail)
        if self.buried and len(best.keys) < needed:
            ranked = joined(ranked, top(needed, self.buried))
        ranked = _without(ranked, list(placed))
        for position, candidate, _ in sorted(placements, key=lambda p: p.position):
            before, after = slice(position - 1), slice(position - 1, None)
            ranked = joined(ranked.take(before), candidate, ranked.take(after))
        return Reranked(ranked.take(slice(depth)), placed)

    def _placements(self, snapshot: Snapshot, top: Top) -> Iterable[Placement]:
        for rule, target in self._pins:
            positions = rule.positions or range(1, max(len(rule.ids), 1) + 1)
            found = top(len(rule.ids) or len(positions), target)
            if rule.ids:
                ids, _ = snapshot.identify(found)
                found = found.take(np.argsort([rule.ids.index(id) for id in ids]))
            kind = "pinned" if rule.action == "pin" else "sponsored"
            for index, position in enumerate(positions[: len(found.keys)]):
                yield Placement(position, found.take(slice(index, index + 1)), kind)

    def _rescored(self, head: Candidates, top: Top, signals: Signals) -> Candidates:
        penalty = self._options.popularity_penalty
        if not len(head.keys) or not (self._boosts or penalty):
            return head
        within = [Not(self.buried)] if self.buried else []
        boosted = [top(self._options.window, all_of([a.target, *within])) for a in self._boosts]
        lowest = head.scores.min()
        for found in boosted:
            beyond = _without(found, head.keys)
            head = joined(head, beyond._replace(scores=np.minimum(beyond.scores, lowest)))
        factors = np.ones(len(head.keys))
        for (rule, _), found in zip(self._boosts, boosted, strict=True):
            factors[np.isin(head.keys, found.keys)] *= rule.factor
        if penalty:
            factors /= (1.0 + signals.popularity(head.keys)) ** penalty
        scores = np.where(head.scores < 0, head.scores / factors, head.scores * factors)
        # When browsing, every score is 0, and only the factors tell the hits apart.
        return head._replace(scores=scores).take(np.lexsort((-factors, -scores)))

    def _varied(
        self, snapshot: Snapshot, head: Candidates, depth: int, signals: Signals
    ) -> Candidates:
        options = self._options
        if not options.caps and not options.diversity:
            # Duplicates are rare, so the first few nearly always have enough that are not.
            few = head.take(slice(2 * depth))
            if len(originals := np.flatnonzero(~self._duplicates(snapshot, few))) >= depth:
                return few.take(originals[:depth])
        duplicates = self._duplicates(snapshot, head)
        caps = [Cap(groups_of(_values(snapshot, head, f)), n) for f, n in options.caps.items()]
        likeness = signals.likeness(head) if options.diversity and len(head.keys) else None
        order = varied_order(head.scores, depth, duplicates, caps, likeness, options.diversity)
        return head.take(order)

    def _duplicates(self, snapshot: Snapshot, candidates: Candidates) -> NDArray[np.bool_]:
        fields = self._options.distinct
        if not fields or not snapshot.fields.issuperset(fields):
            return np.zeros(len(candidates.keys), np.bool_)
        rows = zip(*(_values(snapshot, candidates, field) for field in fields), strict=True)
        firsts = groups_of(None if None in row else row for row in rows)
        return firsts < np.arange(len(firsts))


def joined(*parts: Candidates) -> Candidates:
    return Candidates._make(map(np.concatenate, zip(*parts, strict=True)))


def _without(candidates: Candidates, keys: Sequence[int] | NDArray[np.int64]) -> Candidates:
    if not len(keys) or not len(candidates.keys):
        return candidates
    return candidates.take(~np.isin(candidates.keys, keys))


def _without_clashes(placements: Iterable[Placement]) -> list[Placement]:
    """A document keeps its first placement, and one whose position is taken gets the next."""
    by_key: dict[int, Placement] = {}
    for placement in placements:
        taken = {other.position for other in by_key.values()}
        free = next(position for position in count(placement.position) if position not in taken)
        by_key.setdefault(int(placement.candidate.keys[0]), placement._replace(position=free))
    return list(by_key.values())


def _values(snapshot: Snapshot, candidates: Candidates, field: str) -> list[object]:
    values = snapshot.values(candidates, field)
    return [None if value is None or value == "" else group_key(value) for value in values]


def _either(conditions: Iterable[Condition]) -> Condition | None:
    return any_of(parts) if (parts := list(conditions)) else None
