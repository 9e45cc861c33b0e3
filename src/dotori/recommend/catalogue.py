"""One snapshot of the documents, with what recommendations work out from it once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dotori.model.conditions import Condition
from dotori.model.protocols import Store
from dotori.model.remembered import remembered
from dotori.model.retrieval import Candidates, Snapshot
from dotori.query.scoping import scope_of
from dotori.ranking.reranking import Reranker
from dotori.recommend.content import Content
from dotori.recommend.sources import Keys, Mask, Source, Why, always, listed


class Catalogue:
    """`configure` publishes a snapshot too, so the settings here are the latest."""

    def __init__(self, snapshot: Snapshot, store: Store) -> None:
        self.snapshot = snapshot
        self._store = store
        self.settings = store.settings()
        self.keys = snapshot.keys_passing(None)
        self.size = int(self.keys.max(initial=0)) + 1
        """Of an array by key."""
        self.content = Content(snapshot, store, self.settings, self.size)
        self.mask = remembered(self._mask, 64)

    @cached_property
    def reranker(self) -> Reranker:
        return Reranker(self.settings, "recommend", lambda text: scope_of(text, None).filter)

    @cached_property
    def newest(self) -> Source:
        return listed(self.keys[::-1], self.keys[::-1] / self.size, always(Why("newest")))

    def keys_of(self, ids: Sequence[str], within: Condition | None) -> dict[str, int]:
        """Of the documents that pass a reader's filter. The others might as well not exist."""
        mask = self.mask(within)
        found = self._store.keys_of(ids) if ids else {}
        return {id: key for id, key in found.items() if key < self.size and mask[key]}

    def candidates(self, keys: Keys) -> Candidates:
        return self.snapshot.candidates(keys, np.zeros(len(keys)))

    def _mask(self, condition: Condition | None) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        mask[self.snapshot.keys_passing(condition)] = True
        mask.flags.writeable = False
        return mask
