"""The index in Solr, as one manifest describes it."""

from collections.abc import Callable
from math import ceil

import numpy as np
from numpy.typing import NDArray

from dotori.index.segments.segment import LoadVersions
from dotori.index.vocabulary.lookup import WordLookup
from dotori.model.conditions import EVERYTHING, Condition
from dotori.model.documents import Scalar
from dotori.model.lazy import lazy
from dotori.model.retrieval import UNSCORED, Allowed, Candidates, Retrieval, Scoring
from dotori.solr.conditions import Translator
from dotori.solr.filters import within
from dotori.solr.manifest import Manifest
from dotori.solr.matches import SolrMatches
from dotori.solr.mirrors import Mirrors
from dotori.solr.reader import FOUND, Reader
from dotori.solr.shards import Shards, keys_in
from dotori.solr.syntax import EVERY, field_name
from dotori.solr.versions import Versions
from dotori.solr.words import WordList

Integers = NDArray[np.int64]

MEDIAN_SAMPLE = 2_000
REMEMBERED_PREFIXES = 1_000


class SolrSnapshot:
    """Implements `Snapshot`, except that it sees later changes to its own documents."""

    def __init__(
        self,
        manifest: Manifest,
        shards: Shards,
        load_versions: LoadVersions,
        load_words: Callable[[], list[WordList]],
        mirrors: Mirrors,
    ) -> None:
        self.manifest = manifest
        self.sequence = manifest.sequence
        self.analysis = manifest.recipe.language, manifest.recipe.user_words
        self.fields = frozenset(manifest.fields)
        self._shards = shards
        self._reader = Reader(manifest, shards, load_versions)
        self._load_words = load_words
        self._mirrors = mirrors
        self._completions: dict[tuple[str, str, int | None], list[str]] = {}

    def __len__(self) -> int:
        return self.manifest.size

    def match(self, retrieval: Retrieval) -> SolrMatches:
        return SolrMatches(self._reader, self._translator(retrieval.scoring), retrieval)

    @property
    def vocabulary(self) -> WordLookup:
        return WordLookup([each.words for each in self._word_lists])

    def terms_between(self, low: str, high: str, limit: int | None = None) -> list[str]:
        known, asked = self._completions, (low, high, limit)
        if asked not in known:
            if len(known) >= REMEMBERED_PREFIXES:
                known = self._completions = {}
            known[asked] = self._reader.lexicon.between(low, high, limit, self._word_lists)
        return known[asked]

    def links(self) -> tuple[Integers, Integers]:
        return self._mirrors.links(self._shards, self.sequence)

    def keys_passing(self, filter: Condition | None) -> Integers:
        return self._keys if filter is None else self.allowed(filter).keys

    def allowed(self, condition: Condition | None, scoring: Scoring = UNSCORED) -> "Passing":
        query = self._translator(scoring).query(condition or EVERYTHING)
        return Passing(self._shards, [self._reader.live, query], len(self))

    def median(self, field: str) -> float | None:
        """Of an even sample, where more documents have the field."""
        positive, greatest = within(field, [(">", 0)]), f"field({field_name('numbers', field)},max)"
        stride = ceil(self._shards.count(positive) / MEDIAN_SAMPLE)
        sample = [f"{{!frange l=0 u=0}}mod(key,{stride})"] if stride > 1 else []
        values = [e["n"] for e in self._shards.entries(positive, sample, f"key,n:{greatest}")]
        return float(np.median(values)) if values else None

    def rows_of(self, candidates: Candidates) -> Versions:
        return self._reader.versions(candidates)

    def candidates(self, keys: Integers, scores: NDArray[np.float64]) -> Candidates:
        entries = self._shards.entries_of(keys, EVERY, [self._reader.live], FOUND)
        found = {entry["key"]: entry for entry in entries}
        kept = np.isin(keys, list(found))
        return self._reader.candidates([found[key] for key in keys[kept].tolist()], scores[kept])

    def identify(self, candidates: Candidates) -> tuple[list[str], list[int]]:
        sequences = candidates.handles.tolist()
        return self._reader.ids(sequences), sequences

    def values(self, candidates: Candidates, field: str) -> list[Scalar | None]:
        return self._reader.versions(candidates).least(field)

    @lazy
    def _word_lists(self) -> list[WordList]:
        return self._load_words()

    @lazy
    def _keys(self) -> Integers:
        keys = self._mirrors.of("live", self._shards, self.sequence).keys
        keys = keys[keys <= self.manifest.last_key]
        # Callers size their arrays by these, so no later answer may name a higher key.
        self._reader.last_key = int(keys.max(initial=0))
        return keys

    def _translator(self, scoring: Scoring) -> Translator:
        return Translator(self._reader.lexicon, self.fields, scoring)


class Passing:
    """Implements `KeySet`. It lists its documents only for a caller who needs them all."""

    def __init__(self, shards: Shards, filters: list[str], documents: int) -> None:
        self._shards = shards
        self._filters = filters
        self._documents = documents

    @lazy
    def size(self) -> int:
        is_everything = self._filters[-1] == EVERY
        return self._documents if is_everything else self._shards.count(EVERY, self._filters)

    @lazy
    def keys(self) -> Integers:
        return keys_in(self._shards.entries(EVERY, self._filters))

    @lazy
    def by_key(self) -> NDArray[np.bool_]:
        return Allowed.of(self.keys).by_key

    def holds(self, keys: Integers) -> NDArray[np.bool_]:
        return np.isin(keys, keys_in(self._shards.entries_of(keys, EVERY, self._filters)))
