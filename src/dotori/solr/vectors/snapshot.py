"""Solr's graph finds near passages by their coarse bits, and their full codes then score them."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dotori.model.retrieval import KeySet
from dotori.solr.shards import Shards
from dotori.solr.syntax import LIVE, among
from dotori.vectors import manifest, scan
from dotori.vectors.codes import Codes
from dotori.vectors.snapshot import EXACT_DOCUMENTS, Integers, VectorSnapshot

BREADTH = 3
"""Passages sought for each document wanted. The more a graph is asked for, the fewer it misses."""
LEAST_PASSAGES = 200


class Manifest(manifest.Manifest):
    collection: str = ""
    """Empty until there is a vector, since Solr must be told its length."""
    size: int = 0
    rows: int = 0
    total: tuple[float, ...] = ()
    """The sum of all the rows that were ever written."""


def packed(codes: Codes) -> str:
    scales = codes.scales.astype("<f4")[:, None].view(np.int8)
    return b64encode(np.hstack([codes.coarse, codes.fine, scales]).tobytes()).decode()


class SolrVectorSnapshot(VectorSnapshot):
    manifest: Manifest

    def __init__(self, manifest: Manifest, shards: Shards) -> None:
        super().__init__(manifest, [])
        self.dimensions = len(manifest.total)
        self._shards = shards

    def __len__(self) -> int:
        return self.manifest.size

    def nearest(
        self, vector: NDArray[Any], count: int, allowed: KeySet | None = None
    ) -> tuple[Integers, scan.Scores]:
        keys = np.empty(0, np.int64)
        if self._query(vector).any() and count and len(self) and (allowed is None or allowed.size):
            keys = self._near(vector, count, allowed)
        cosines = self.similarities(vector, keys)
        best = np.lexsort((keys, -cosines))[: min(count, np.count_nonzero(~np.isnan(cosines)))]
        return keys[best], cosines[best]

    @cached_property
    def mean(self) -> NDArray[np.float32]:
        return np.array(self.manifest.total, np.float32) / np.float32(self.manifest.rows or 1)

    def digests(self) -> Integers:
        entries = self._shards.entries(LIVE, [], "key,digests") if len(self) else ()
        return np.fromiter((digest for entry in entries for digest in entry["digests"]), np.int64)

    def _near(self, vector: NDArray[Any], count: int, allowed: KeySet | None) -> Integers:
        """A narrow filter goes to Solr as a list of keys. A broad one is checked afterwards."""
        depth, filters = max(BREADTH * count, LEAST_PASSAGES), []
        if allowed is not None and allowed.size <= 2 * count:
            return allowed.keys
        if allowed is not None and allowed.size < len(self):
            # Either way handles at most about this many keys.
            if allowed.size <= max(EXACT_DOCUMENTS, isqrt(depth * len(self))):
                filters, allowed = [among("owner", allowed.keys.tolist())], None
            else:
                depth = depth * len(self) // allowed.size
        coarse = Codes.of(np.asarray(vector, np.float32)[None]).coarse[0].tolist()
        while True:
            asked = {"q": f"{{!knn f=vector topK={depth}}}{coarse}", "fq": filters, "fl": "owner"}
            passages = self._shards.select({**asked, "rows": depth})["response"]["docs"]
            keys = np.array(list(dict.fromkeys(entry["owner"] for entry in passages)), np.int64)
            keys = keys if allowed is None else keys[allowed.holds(keys)]
            if len(keys) >= count or len(passages) < depth:
                return keys[: count + count // 4 + 10]
            depth *= 4
            if allowed is not None and allowed.size <= depth:
                filters, allowed = [among("owner", allowed.keys.tolist())], None

    def _rows_of(self, keys: Integers) -> Iterator[tuple[Codes, Integers, Integers]]:
        entries = self._shards.entries_of(keys, LIVE, [], "key,codes") if len(self) else ()
        held = {entry["key"]: b64decode(entry["codes"]) for entry in entries}
        if held:
            each = [held.get(key, b"") for key in keys.tolist()]
            ends = np.cumsum([self.dimensions, (self.dimensions + 1) // 2, 4])
            table = np.frombuffer(b"".join(each), np.int8).reshape(-1, ends[-1])
            coarse, fine, scales = (part.copy() for part in np.hsplit(table, ends[:2]))
            owners = np.repeat(np.arange(len(keys)), [len(row) // ends[-1] for row in each])
            yield Codes(coarse, fine, scales.view("<f4")[:, 0]), np.arange(len(owners)), owners
