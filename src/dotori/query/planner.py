"""Turn a parsed query into what is scored, and what must match."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dotori.analysis import Kind, Word
from dotori.model.conditions import (
    EVERYTHING,
    NOTHING,
    Condition,
    Not,
    Or,
    Terms,
    all_of,
    any_of,
    spelled_out,
)
from dotori.model.strategies import Strategy
from dotori.query.choices import Choice, Chooser
from dotori.query.clauses import Clauses, Idfs
from dotori.query.readings import phrase_condition, word_condition
from dotori.query.syntax import Group, Node, Signed, Text


class Part(NamedTuple):
    """Something that the query asks for: a word, a phrase, or the words of a synonym."""

    start: int
    end: int
    text: Text
    choice: Choice
    condition: Condition
    required: bool
    """Whether a plus sign stands before it."""


class Plan(NamedTuple):
    clauses: Clauses
    condition: Condition
    parts: Sequence[Part] = ()
    signed: Condition = EVERYTHING
    """What the outermost plus and minus signs demand."""

    @property
    def is_any_clause(self) -> bool:
        """Whether a document matches exactly when it holds something that is scored."""
        ways = self.condition.parts if isinstance(self.condition, Or) else (self.condition,)
        if self.clauses.weights.keys() == set(ways):
            return True
        return spelled_out(ways) == spelled_out(self.clauses.weights)


class Planner:
    """Plans one query. `dropped` holds the starts of the parts to leave out."""

    def __init__(
        self,
        chooser: Chooser,
        strategy: Strategy,
        idfs: Idfs,
        every_word: bool,
        dropped: Collection[int] = (),
    ) -> None:
        self._chooser = chooser
        self._weak_stops = strategy.stop_weight < 1
        self._every_word = every_word
        self._dropped = dropped
        self._clauses = Clauses(strategy, idfs)
        self._parts: list[Part] = []
        self._signed: list[Condition] = []
        self._required = False

    def plan(self, query: str, node: Node) -> Plan:
        if query.strip() in ("", "*"):
            return Plan(self._clauses, EVERYTHING)
        condition = self._side_by_side(node.parts if isinstance(node, Group) else [node], True)
        return Plan(self._clauses, condition or NOTHING, self._parts, all_of(self._signed))

    def _condition(self, node: Node, scored: bool) -> Condition | None:
        """None for a part with no words, such as a lone comma. Operators skip those."""
        match node:
            case Text():
                parts = [condition for condition, _ in self._text(node, scored, weak_stops=False)]
                return all_of(parts) if parts else None
            case Signed(required, part):
                outer, self._required = self._required, required
                inner = self._condition(part, scored == required)
                self._required = outer
                return inner if required or inner is None else Not(inner)
            case Group(None, inner_parts):
                return self._side_by_side(inner_parts, scored)
            case Group(operator, inner_parts):
                found = [c for part in inner_parts if (c := self._condition(part, scored))]
                return (all_of if operator == "AND" else any_of)(found) if found else None

    def _side_by_side(self, nodes: Sequence[Node], scored: bool) -> Condition | None:
        signed: list[Condition] = []
        wanted: list[tuple[Condition, bool]] = []
        has_required = False
        for node in nodes:
            if isinstance(node, Text):
                wanted += self._text(node, scored, self._weak_stops)
            elif condition := self._condition(node, scored):
                if isinstance(node, Signed):
                    signed.append(condition)
                    has_required |= node.required
                else:
                    wanted.append((condition, False))
        # The outermost group ends last, so its signs are the ones that stay.
        self._signed = signed
        strong = [condition for condition, weak in wanted if not weak] or [c for c, _ in wanted]
        if strong and not self._every_word:
            strong = [] if has_required else [any_of(strong)]
        return all_of(signed + strong) if signed or strong else None

    def _text(self, text: Text, scored: bool, weak_stops: bool) -> list[tuple[Condition, bool]]:
        """A condition for each part, and whether the part is too weak to decide a match."""
        words = self._chooser.analyzer.words(text.text)
        if not words:
            return []
        weak_stops &= not text.quoted
        found = []
        for choice in [Choice(words)] if text.quoted else self._chooser.choices(text, words):
            first = choice.words[0]
            start, end = text.start + first.start, text.start + choice.words[-1].end
            if start in self._dropped:
                continue
            plain = Terms((first.tokens[0].term,), text.field) if choice.is_plain else None
            condition = plain or self._any_way(choice, text, weak_stops)
            found.append((condition, weak_stops and not choice.conditions and self._is_weak(first)))
            if scored:
                if plain:
                    self._clauses.add_plain(first, plain, choice.weight, weak_stops)
                else:
                    self._clauses.add(choice, text.field, weak_stops)
                self._parts.append(Part(start, end, text, choice, condition, self._required))
        return found

    def _any_way(self, choice: Choice, text: Text, weak_stops: bool) -> Condition:
        if text.quoted:
            return phrase_condition(choice.words, text.field)
        if len(choice.words) == 1:
            typed = word_condition(choice.words[0], text.field)
        else:
            words = [w for w in choice.words if not (weak_stops and self._is_weak(w))]
            together = all_of if self._every_word or choice.kind == "prefix" else any_of
            typed = together(word_condition(w, text.field) for w in words or choice.words)
        return any_of([typed, *choice.conditions]) if choice.conditions else typed

    def _is_weak(self, word: Word) -> bool:
        """Every word means every word, except for a Korean particle or ending standing alone."""
        return word.stop and not (self._every_word and word.tokens[0].kind is Kind.WORD)
