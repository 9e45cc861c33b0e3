"""What a query's words add to the score, and how much."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import inf

from dotori.analysis import Kind, Word
from dotori.analysis.hangul import to_jamo
from dotori.model.conditions import Terms
from dotori.model.retrieval import Pair
from dotori.model.strategies import Strategy
from dotori.query.choices import Choice
from dotori.query.readings import sole_term

Weights = dict[Terms, float]
Idfs = Callable[[Sequence[Terms]], list[float]]

# What an occurrence of an alternative counts for, where one of the word itself counts for 1.
_ALTERNATIVE_SHARE = 0.4
# The most that an alternative of several terms can score, against the words that were typed.
_CEILINGS = {"synonym": 0.7, "guess": 0.5, "joined": 0.7, "parted": 0.7, "prefix": 0.7}
_TELLING_LETTERS = 3


class Clauses:
    def __init__(self, strategy: Strategy, idfs: Idfs) -> None:
        self.weights: Weights = {}
        self._strategy = strategy
        self._idfs = idfs
        self._placed: list[tuple[Terms, int]] = []
        self._position = 0

    def pairs(self) -> list[Pair]:
        """Each content word or morpheme with the next one."""
        pairs = (Pair(a, b, there - here) for (a, here), (b, there) in pairwise(self._placed))
        return list(dict.fromkeys(pair for pair in pairs if pair.first != pair.second))

    def add(self, choice: Choice, field: str | None, weak_stops: bool) -> None:
        typed = self._weights_of(choice.words, field, weak_stops and not choice.conditions)
        own = sole_term(choice.words)
        pooled = self._pooled(choice, own, field) if choice.terms else None
        others = [self._weights_of(reading, field, weak_stops=True) for reading in choice.readings]
        if pooled and not own:
            others.append({pooled: 1.0})
        for other in others:
            self._add(self._capped(other, typed, choice), choice.weight)
        if pooled and own:
            typed[pooled] = typed.pop(Terms((own,), field))
        self._add(typed, choice.weight)
        for word in choice.words:
            for token in () if word.stop else word.of_kind(Kind.WORD):
                terms = pooled if pooled and own else Terms((token.term,), field)
                self._placed.append((terms, self._position + token.position))
            self._position += word.width

    def add_plain(self, word: Word, terms: Terms, weight: float, weak_stops: bool) -> None:
        """What `add` comes to for a word of one term with no alternatives, as most are."""
        if word.stop and weak_stops:
            weight *= self._strategy.stop_weight
        self.weights[terms] = self.weights.get(terms, 0.0) + weight
        if not word.stop:
            self._placed.append((terms, self._position + word.tokens[0].position))
        self._position += word.width

    def _add(self, weights: Weights, scale: float) -> None:
        for terms, weight in weights.items():
            self.weights[terms] = self.weights.get(terms, 0.0) + scale * weight

    def _weights_of(self, words: Iterable[Word], field: str | None, weak_stops: bool) -> Weights:
        strategy = self._strategy
        weights: Weights = {}
        for word in words:
            stem_end = max((part.end for part in word.of_kind(Kind.WORD)), default=inf)
            for token in word.tokens:
                weight = strategy.stop_weight if word.stop and weak_stops else 1.0
                if token.kind is Kind.GRAM:
                    weight *= strategy.bigram_weight
                    if token.end > stem_end:
                        weight *= strategy.ending_weight
                elif token.kind is Kind.JOINED and token.term.isalpha():
                    weight *= strategy.joined_weight
                if weight and token.kind is not Kind.PIECE:
                    terms = Terms((token.term,), field)
                    weights[terms] = weights.get(terms, 0.0) + weight
        return weights

    def _pooled(self, choice: Choice, own: str | None, field: str | None) -> Terms:
        """One clause for a term and its alternatives. The idf of a rare one cannot take over."""
        mine = [own] if own else []
        ordered = [*choice.terms, *mine] if choice.kind == "prefix" else [*mine, *choice.terms]
        terms = list(dict.fromkeys(ordered))
        if choice.kind == "prefix" and own not in choice.terms and _is_telling(choice.words):
            # No whole word has to be kept ahead, so its completions score as they would if typed.
            return Terms(tuple(terms), field, (1.0,) * len(terms))
        if choice.kind in ("synonym", "joined"):
            idfs = dict(zip(terms, self._idfs([Terms((t,), field) for t in terms]), strict=True))
            terms.sort(key=idfs.__getitem__)
        shares = tuple(1.0 if own in (None, term) else _ALTERNATIVE_SHARE for term in terms)
        return Terms(tuple(terms), field, shares, rivals=choice.kind in ("guess", "prefix"))

    def _capped(self, other: Weights, typed: Weights, choice: Choice) -> Weights:
        """An alternative's own terms, weighted so that it cannot outscore what was typed."""
        clauses = list(typed | other)
        idfs = dict(zip(clauses, self._idfs(clauses), strict=True))

        def worth(weights: Weights) -> float:
            return sum(weight * idfs[terms] for terms, weight in weights.items())

        own = {terms: weight for terms, weight in other.items() if terms not in typed}
        # One word that stands for two, as doormat does, may be worth both.
        most = len(choice.words) * worth(other)
        allowance = _CEILINGS[choice.kind] * min(worth(typed) or most, most)
        left = max(allowance - (worth(other) - worth(own)), 0.1 * allowance)
        scale = left / worth(own) if worth(own) else 1.0
        return {terms: scale * weight for terms, weight in own.items()}


def _is_telling(start: Sequence[Word]) -> bool:
    """A letter or two start so many words that a document would score for its length."""
    return sum(len(to_jamo(word.text)) for word in start) >= _TELLING_LETTERS
