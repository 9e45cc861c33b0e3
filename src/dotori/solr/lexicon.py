"""What one snapshot has learnt of terms: which fields hold them, and in how many documents."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from dotori.analysis.strings import strings_at
from dotori.index.postings.strings import between
from dotori.solr.shards import Shards
from dotori.solr.syntax import EVERY, NONE, field_name, term_token, text_of, token
from dotori.solr.words import WordList

REMEMBERED = 100_000
TERMS_WEIGHED = 5_000
"""Of the terms in a range, so many of the first are weighed beside those of the commonest words."""

_LAST_LETTER = "\U0010fffd"


class Lexicon:
    def __init__(self, shards: Shards, text_fields: Iterable[str], live: str) -> None:
        self._shards = shards
        self._fields = {field_name("terms", field): field for field in text_fields}
        self._live = live
        self._places: dict[str, dict[str, int]] = {}
        self._counts: dict[str, int] = {}

    def places(self, terms: Iterable[str]) -> dict[str, dict[str, int]]:
        """For each term, the documents that hold it in each field. Replaced ones may count."""
        known = self._places
        terms = list(terms)
        found = {term: known[term] for term in terms if term in known}
        if unknown := {term_token(term): term for term in terms if term not in found}:
            fresh: dict[str, dict[str, int]] = {term: {} for term in unknown.values()}
            for field, counts in self._terms({"terms.list": ",".join(unknown)}).items():
                for written, count in counts.items():
                    fresh[unknown[written]][field] = count
            found |= fresh
            self._places = _remembering(known, fresh)
        return found

    def counts(self, queries: Sequence[str]) -> list[int]:
        """Exactly how many live documents each query finds."""
        known = self._counts
        found = {NONE: 0} | {query: known[query] for query in queries if query in known}
        if unknown := list(set(queries) - found.keys()):
            facets = {f"q{n}": {"type": "query", "q": query} for n, query in enumerate(unknown)}
            reply = self._shards.facets(facets, EVERY, [self._live])
            fresh = {q: reply.get(f"q{n}", {}).get("count", 0) for n, q in enumerate(unknown)}
            found |= fresh
            self._counts = _remembering(known, fresh)
        return [found[query] for query in queries]

    def between(
        self, low: str, high: str, limit: int | None, lists: Sequence[WordList]
    ) -> list[str]:
        span = {"terms.lower": token(low), "terms.upper": token(high) + _LAST_LETTER}
        first = self._terms({**span, "terms.sort": "index", "terms.limit": TERMS_WEIGHED})
        found = Counter[str]()
        for counts in first.values():
            found.update({text_of(written): count for written, count in counts.items()})
        # A stem may be shorter than what was typed of its word, as "run" is for "runn".
        stems = {term for each in lists for term in _stems(each, low, high, limit)}
        if any(len(counts) == TERMS_WEIGHED for counts in first.values()):
            stems |= set(found.keys() if limit is None else dict(found.most_common(limit)))
            found.clear()
        for term, places in self.places(stems - found.keys()).items():
            found[term] = sum(places.values())
        return sorted(+found, key=lambda term: (-found[term], term))[:limit]

    def _terms(self, parameters: Mapping[str, Any]) -> dict[str, dict[str, int]]:
        if not self._fields:
            return {}
        asked = {"q": NONE, "terms": True, "terms.fl": list(self._fields), "json.nl": "map"}
        found = self._shards.select({**asked, "terms.limit": -1, **parameters}).get("terms", {})
        return {self._fields[name]: counts for name, counts in found.items()}


def _stems(listed: WordList, low: str, high: str, limit: int | None) -> list[str]:
    """Of the commonest words in a range."""
    span = slice(*between(listed.words.spellings, low, high))
    commonest = np.argsort(listed.words.counts[span])[-(limit or TERMS_WEIGHED) :]
    return strings_at(listed.terms, listed.words.terms[span][commonest])


def _remembering(known: dict[str, Any], fresh: dict[str, Any]) -> dict[str, Any]:
    """A full memory is replaced and not emptied, since other threads may be reading it."""
    if len(known) > REMEMBERED:
        return fresh
    known.update(fresh)
    return known
