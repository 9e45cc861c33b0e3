"""Write a condition in Solr's query language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from dotori.model.conditions import And, Condition, Keys, Not, Or, Phrase, Terms
from dotori.model.errors import LimitExceeded
from dotori.model.retrieval import Scoring
from dotori.solr import filters
from dotori.solr.entries import GAP, STACK
from dotori.solr.lexicon import Lexicon
from dotori.solr.manifest import MAX_FIELDS
from dotori.solr.syntax import NONE, among, both, either, field_name, term_token, without


class Translator:
    """A term is sought only in the fields that hold it, which keeps queries short."""

    def __init__(self, lexicon: Lexicon, fields: frozenset[str], scoring: Scoring) -> None:
        self._lexicon = lexicon
        self._fields = fields
        self._scoring = scoring
        self._places: dict[str, dict[str, int]] = {}

    def look_up(self, conditions: Iterable[Condition]) -> None:
        """Ask about all their terms in one request."""
        terms = {term for condition in conditions for term in _terms_in(condition)}
        self._places |= self._lexicon.places(terms - self._places.keys())

    def query(self, condition: Condition) -> str:
        self.look_up([condition])
        return self._query(condition)

    def by_field(self, terms: Terms) -> dict[str, list[str]]:
        """Those of the terms that each searched field holds. They must have been looked up."""
        found = defaultdict(list)
        for term in terms.terms:
            for field in self._places[term]:
                if self.searches(terms, field):
                    found[field].append(term)
        return dict(sorted(found.items()))

    def searches(self, terms: Terms, field: str) -> bool:
        return self._scoring.weight(field) > 0 if terms.field is None else terms.field == field

    def _query(self, condition: Condition) -> str:
        match condition:
            case Terms():
                return self._any_term([condition])
            case Phrase(slots):
                return self._in_order(slots)
            case And(parts):
                return both(map(self._query, parts))
            case Or(parts):
                others = [self._query(part) for part in parts if not isinstance(part, Terms)]
                return either([self._any_term(p for p in parts if isinstance(p, Terms)), *others])
            case Not(part):
                return without(self._query(part))
            case Keys(keys):
                return among("key", keys)
        return filters.passing(condition) if self.knows(condition.field) else NONE

    def knows(self, field: str) -> bool:
        """Whether any document has had a field. Beyond the limit, nobody can tell."""
        if field not in self._fields and len(self._fields) >= MAX_FIELDS:
            raise LimitExceeded(
                f'A cluster indexes {MAX_FIELDS:,} fields, and "{field}" is not among them. '
                "Keep data out of the documents' field names, and rebuild."
            )
        return field in self._fields

    def _any_term(self, clauses: Iterable[Terms]) -> str:
        tokens: dict[str, list[str]] = defaultdict(list)
        for terms in clauses:
            for field, held in self.by_field(terms).items():
                tokens[field] += map(term_token, held)
        return either(among(field_name("terms", field), held) for field, held in tokens.items())

    def _in_order(self, slots: Sequence[tuple[Terms, int]]) -> str:
        held = [(self.by_field(terms), offset) for terms, offset in slots]
        fields = [field for field in held[0][0] if all(field in slot for slot, _ in held)]
        return either(_phrase(field, [(slot[field], at) for slot, at in held]) for field in fields)


def _phrase(field: str, slots: Sequence[tuple[list[str], int]]) -> str:
    """Lucene takes terms at one position as alternatives, so a second slot there needs a second
    phrase."""
    stacks = defaultdict(list)
    for terms, offset in slots:
        stacks[offset].append(STACK.join(map(term_token, terms)))
    positions = [stacks.get(offset, [GAP]) for offset in range(min(stacks), max(stacks) + 1)]
    layers = (
        " ".join(stack or position[0] for stack, position in zip(layer, positions, strict=True))
        for layer in zip_longest(*positions)
    )
    return both(f'{field_name("terms", field)}:"{layer}"' for layer in layers)


def _terms_in(condition: Condition) -> Iterator[str]:
    match condition:
        case Terms():
            yield from condition.terms
        case Phrase(slots):
            yield from (term for terms, _ in slots for term in terms.terms)
        case And(parts) | Or(parts):
            yield from (term for part in parts for term in _terms_in(part))
        case Not(part):
            yield from _terms_in(part)
