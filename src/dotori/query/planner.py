"""Turn a parsed query into what is scored, and what must match."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from dotori.analysis import GRAM_MARK, Analyzer, Kind, Word
from dotori.model.conditions import EVERYTHING, NOTHING, Condition, Not, Or, Terms, all_of, any_of
from dotori.model.retrieval import Pair
from dotori.model.strategies import Strategy
from dotori.query.readings import phrase_condition, word_condition
from dotori.query.syntax import Group, Node, Signed, Text


class Plan(NamedTuple):
    clauses: dict[Terms, float]
    condition: Condition
    scored_words: list[tuple[int, str | None, Word]]
    """In the order typed, each with its position in the query and its field."""

    @property
    def is_any_clause(self) -> bool:
        """Whether a document matches exactly when it holds something that is scored."""
        ways = self.condition.parts if isinstance(self.condition, Or) else (self.condition,)
        return self.clauses.keys() == set(ways)

    def pairs(self) -> list[Pair]:
        """Each content word or morpheme with the next one."""
        placed = [
            (Terms((token.term,), field), position + token.position)
            for position, field, word in self.scored_words
            for token in word.of_kind(Kind.WORD)
        ]
        pairs = (Pair(a, b, there - here) for (a, here), (b, there) in pairwise(placed))
        return list(dict.fromkeys(pair for pair in pairs if pair.first != pair.second))


class Planner:
    """Plans one query."""

    def __init__(
        self,
        analyzer: Analyzer,
        terms_starting: Callable[[str], set[str]],
        strategy: Strategy,
        every_word: bool,
    ) -> None:
        self._analyzer = analyzer
        self._terms_starting = terms_starting
        self._strategy = strategy
        self._every_word = every_word
        self._clauses: dict[Terms, float] = {}
        self._scored_words: list[tuple[int, str | None, Word]] = []
        self._position = 0

    def plan(self, query: str, node: Node) -> Plan:
        if query.strip() in ("", "*"):
            return Plan({}, EVERYTHING, [])
        parts = node.parts if isinstance(node, Group) else [node]
        condition = self._side_by_side(parts, scored=True)
        return Plan(self._clauses, condition or NOTHING, self._scored_words)

    def _condition(self, node: Node, scored: bool) -> Condition | None:
        """None for a part with no words, such as a lone comma. Operators skip those."""
        match node:
            case Text():
                parts = [condition for condition, _ in self._text(node, scored, weak_stops=False)]
                return all_of(parts) if parts else None
            case Signed(required, part):
                inner = self._condition(part, scored == required)
                return inner if required or inner is None else Not(inner)
            case Group(None, inner_parts):
                return self._side_by_side(inner_parts, scored)
            case Group(operator, inner_parts):
                found = [c for part in inner_parts if (c := self._condition(part, scored))]
                return (all_of if operator == "AND" else any_of)(found) if found else None

    def _side_by_side(self, nodes: Sequence[Node], scored: bool) -> Condition | None:
        needed: list[Condition] = []
        wanted: list[tuple[Condition, bool]] = []
        has_required = False
        for node in nodes:
            if isinstance(node, Text):
                wanted += self._text(node, scored, weak_stops=self._strategy.stop_weight < 1)
            elif condition := self._condition(node, scored):
                if isinstance(node, Signed):
                    needed.append(condition)
                    has_required |= node.required
                else:
                    wanted.append((condition, False))
        strong = [condition for condition, weak in wanted if not weak] or [c for c, _ in wanted]
        if self._every_word:
            needed += strong
        elif strong and not has_required:
            needed.append(any_of(strong))
        return all_of(needed) if needed else None

    def _text(self, text: Text, scored: bool, weak_stops: bool) -> list[tuple[Condition, bool]]:
        """A condition for each word, and whether the word is too weak to decide a match."""
        words = self._analyzer.words(text.text)
        if not words:
            return []
        found: list[tuple[Condition, bool]]
        if text.quoted:
            found = [(phrase_condition(words, text.field), False)]
        else:
            found = [
                (word_condition(w, text.field), weak_stops and self._is_weak(w)) for w in words
            ]
        if text.prefix:
            found[-1] = self._prefix(words.pop(), text.field, scored), False
        if scored:
            self._score(words, text.field, weak_stops and not text.quoted)
        return found

    def _is_weak(self, word: Word) -> bool:
        """Every word means every word, except for a Korean particle or ending standing alone."""
        return word.stop and not (self._every_word and word.tokens[0].kind is Kind.WORD)

    def _prefix(self, word: Word, field: str | None, scored: bool) -> Condition:
        """The words that start with it count as one term, so a rare one cannot take over."""
        is_hangul = word.tokens[-1].kind is Kind.GRAM
        start = word.text if is_hangul else "".join(t.spelling for t in word.of_kind(Kind.WORD))
        terms = self._terms_starting(start)
        if is_hangul and word.width <= 2:
            terms |= self._terms_starting(GRAM_MARK + start)
        whole = word_condition(word, field)
        if isinstance(whole, Terms):
            terms.update(whole.terms)
        elif scored:
            self._score([word], field, weak_stops=False)
        pooled = Terms((start, *sorted(terms - {start})), field)
        if scored:
            self._clauses[pooled] = self._clauses.get(pooled, 0.0) + 1.0
        return pooled if isinstance(whole, Terms) else any_of([pooled, whole])

    def _score(self, words: Iterable[Word], field: str | None, weak_stops: bool) -> None:
        strategy = self._strategy
        for word in words:
            if not word.stop:
                self._scored_words.append((self._position, field, word))
            self._position += word.width
            for token in word.tokens:
                weight = strategy.stop_weight if word.stop and weak_stops else 1.0
                if token.kind is Kind.GRAM:
                    weight *= strategy.bigram_weight
                elif token.kind is Kind.JOINED and token.term.isalpha():
                    weight *= strategy.joined_weight
                if weight and token.kind is not Kind.PIECE:
                    terms = Terms((token.term,), field)
                    self._clauses[terms] = self._clauses.get(terms, 0.0) + weight
