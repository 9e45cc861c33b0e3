"""Turn the store's changes into the documents that Solr indexes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from unicodedata import normalize

import numpy as np
from xxhash import xxh3_64_intdigest

from dotori.analysis import Analyzer
from dotori.analysis.batch import BatchAnalyzer
from dotori.analysis.strings import unpack_strings
from dotori.index.segments.builder import searched_ids
from dotori.model.documents import LINKS, Document, Scalar, flatten
from dotori.model.protocols import Changes
from dotori.solr.columns import column_fields
from dotori.solr.shards import Entry
from dotori.solr.syntax import field_name, term_token

STACK, GAP = "|", "_"
"""As the analyser in config/text.xml reads them."""


def tombstone(key: int, sequence: int) -> Entry:
    return {"id": str(key), "key": key, "sequence": sequence}


def values_by_field(document: Document) -> dict[str, list[Scalar]]:
    fields = defaultdict(list)
    for field, value in flatten(document):
        fields[field].append(value)
    return fields


def searched_texts(field: str, values: Sequence[Scalar]) -> list[str]:
    texts = [value for value in values if isinstance(value, str)]
    return searched_ids(texts)[1] if field == "id" else [] if field == LINKS else texts


class EntryMaker:
    """`admits` says whether a field is indexed."""

    def __init__(self, analyzer: Analyzer, admits: Callable[[str], bool]) -> None:
        self.analyzer = BatchAnalyzer(analyzer)
        self.text_fields: set[str] = set()
        self._admits = admits
        self._tokens: list[str] = []

    def entries(self, changes: Changes) -> list[Entry]:
        entries = list(map(tombstone, changes.keys, changes.sequences))
        texts: list[tuple[Entry, str, str]] = []
        for entry, document in zip(entries, changes.documents, strict=True):
            if document is not None:
                fields = {f: v for f, v in values_by_field(document).items() if self._admits(f)}
                entry.update(live=1, name=document["id"], name_hash=_hashed(document["id"]))
                entry.update(length=0, link_hashes=list(map(_hashed, fields.get(LINKS, ()))))
                for field, values in fields.items():
                    entry.update(column_fields(field, values))
                    texts += ((entry, field, text) for text in searched_texts(field, values))
        analysed = self._analysed([text for _, _, text in texts]) if texts else ()
        lengths: dict[tuple[int, str], int] = defaultdict(int)
        for (entry, field, _), (terms, words) in zip(texts, analysed, strict=True):
            if terms:
                self.text_fields.add(field)
                entry.setdefault(field_name("terms", field), []).append(terms)
                lengths[entry["key"], field] += words
                # A text of particles alone has bigrams and no words.
                name, length = field_name("length", field), max(lengths[entry["key"], field], 1)
                entry["length"] += 0 if field == "id" else length - entry.get(name, 0)
                entry[name] = length
        return entries

    def _analysed(self, texts: Sequence[str]) -> Iterator[tuple[str, int]]:
        """Each text's terms, written out by position, and its number of words."""
        found = self.analyzer.analyze(texts)
        new = self.analyzer.terms.strings(len(self._tokens))
        self._tokens += map(term_token, unpack_strings(new))
        owners = np.repeat(np.arange(len(texts)), found.counts)
        order = np.lexsort((found.positions, owners))
        steps = np.diff(found.positions[order].astype(np.int64), prepend=0)
        steps[np.diff(owners, prepend=-1) > 0] = 1
        signs = {step: f" {GAP}" * (step - 1) + " " for step in np.unique(steps).tolist()}
        signs[0] = STACK
        pieces = [""] * (2 * len(order))
        pieces[0::2] = map(signs.__getitem__, steps.tolist())
        pieces[1::2] = map(self._tokens.__getitem__, found.terms[order].tolist())
        spans = pairwise([0, *(2 * np.cumsum(found.counts)).tolist()])
        return zip(("".join(pieces[a:b]) for a, b in spans), found.lengths.tolist(), strict=True)


def _hashed(id: Scalar) -> int:
    return xxh3_64_intdigest(normalize("NFC", str(id)).encode()) >> 1
