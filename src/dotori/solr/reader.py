"""What the retrievals of one snapshot share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.segments.segment import LoadVersions
from dotori.model.retrieval import Candidates
from dotori.solr.lexicon import REMEMBERED, Lexicon
from dotori.solr.manifest import Manifest
from dotori.solr.shards import Entry, Shards, keys_in
from dotori.solr.syntax import LIVE, both
from dotori.solr.versions import Versions

FOUND = "key,sequence,name"


class Reader:
    def __init__(self, manifest: Manifest, shards: Shards, load_versions: LoadVersions) -> None:
        self.manifest = manifest
        self.shards = shards
        self.last_key = manifest.last_key
        """Solr keeps no past states, but newer documents at least can be left out."""
        self.lexicon = Lexicon(shards, manifest.averages, self.live)
        self._load_versions = load_versions
        self._ids: dict[int, str] = {}

    @property
    def live(self) -> str:
        return both([LIVE, f"key:[* TO {self.last_key}]"])

    def candidates(self, entries: Sequence[Entry], scores: NDArray[np.float64]) -> Candidates:
        """From entries with the fields in `FOUND`."""
        if len(self._ids) > REMEMBERED:
            self._ids = {}
        self._ids.update({entry["sequence"]: entry["name"] for entry in entries})
        sequences = np.array([entry["sequence"] for entry in entries], np.int64)
        return Candidates(keys_in(entries), scores, sequences)

    def ids(self, sequences: Sequence[int]) -> list[str]:
        known = self._ids
        forgotten = [sequence for sequence in sequences if sequence not in known]
        documents = self._load_versions(forgotten) if forgotten else {}
        return [known.get(sequence) or documents[sequence]["id"] for sequence in sequences]

    def versions(self, candidates: Candidates) -> Versions:
        return Versions(candidates, self._load_versions(candidates.handles.tolist()))
