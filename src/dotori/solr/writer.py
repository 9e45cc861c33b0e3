"""Apply the store's changes to one generation, and work out its next manifest."""

import logging
import secrets

import numpy as np
from xxhash import xxh3_64_hexdigest

from dotori.analysis import analyzer_for
from dotori.model.protocols import Changes
from dotori.model.signals import LinkRanks
from dotori.solr.entries import EntryMaker
from dotori.solr.manifest import MAX_FIELDS, Manifest
from dotori.solr.shards import Shards, keys_in
from dotori.solr.syntax import EVERY, LIVE, field_name
from dotori.solr.words import WordLists, counted_by

log = logging.getLogger("dotori")

DOCUMENTS_PER_COMMIT = 100_000
ALWAYS_MEASURED = 10_000
"""Mean lengths take a pass over all documents, so with more they wait for 1% of them to change."""


def digest_of(ranks: LinkRanks) -> str:
    return xxh3_64_hexdigest(ranks.keys.tobytes() + ranks.excess.tobytes())


class Writer:
    """Sending a change twice does no harm, so after a failure it all starts from the manifest."""

    def __init__(self, shards: Shards, words: WordLists, base: Manifest, ranks: LinkRanks) -> None:
        self.manifest = base
        self.sequence = base.sequence
        self.lists = set(base.words)
        """Every list of words that it has had."""
        self._shards = shards
        self._words = words
        self.ranks = ranks
        self._fields = dict.fromkeys(base.fields)
        self._has_warned = False
        self._begin()

    @property
    def is_full(self) -> bool:
        return len(self._changed) >= DOCUMENTS_PER_COMMIT

    @property
    def has_news(self) -> bool:
        return bool(self._changed) or digest_of(self.ranks) != self.manifest.ranks

    def apply(self, changes: Changes) -> None:
        entries = self._maker.entries(changes)
        for entry, rank in zip(entries, self.ranks.of(np.array(changes.keys)), strict=True):
            entry["rank"] = float(rank)
        self._shards.update(entries)
        self._changed.update(changes.keys)
        self.sequence = changes.sequences[-1]

    def flush(self) -> Manifest:
        """Make what was applied searchable."""
        changes: dict[str, object] = {"stamp": secrets.token_hex(8)}
        if self._changed:
            self._shards.commit(self.manifest.sequence, len(self._changed))
            words = self._words.extended(self.manifest.words, counted_by(self._maker.analyzer))
            self.lists.update(words)
            last_key = max(self.manifest.last_key, *self._changed)
            changes.update(sequence=self.sequence, last_key=last_key, words=words)
            changes.update(self._measured(), fields=tuple(self._fields))
        if (digest := digest_of(self.ranks)) != self.manifest.ranks:
            self._send_ranks()
        self.manifest = self.manifest.model_copy(update={**changes, "ranks": digest})
        self._begin()
        return self.manifest

    def remove_spent_lists(self) -> None:
        """Once its manifest is published."""
        self._words.remove(self.lists - set(self.manifest.words))
        self.lists = set(self.manifest.words)

    def _begin(self) -> None:
        _, language, user_words = self.manifest.recipe
        self._maker = EntryMaker(analyzer_for(language, user_words), self._admits)
        self._changed: set[int] = set()

    def _admits(self, field: str) -> bool:
        if len(self._fields) < MAX_FIELDS or field == "id":
            self._fields[field] = None
        elif field not in self._fields and not self._has_warned:
            self._has_warned = True
            log.warning(
                'A cluster indexes %s fields. "%s" and further ones are stored, but not searched.',
                *(f"{MAX_FIELDS:,}", field),
            )
        return field in self._fields

    def _measured(self) -> dict[str, object]:
        before = self.manifest
        fields = sorted(before.averages.keys() | self._maker.text_fields)
        is_recent = self.sequence - before.measured_at < before.size / 100
        if before.size > ALWAYS_MEASURED and is_recent and len(fields) == len(before.averages):
            return {"size": self._shards.count(LIVE)}
        names = {field: field_name("length", field) for field in fields}
        means = {name: f"avg({name})" for name in ["length", *names.values()]}
        found = self._shards.facets(means, LIVE, [])
        return {
            "size": found["count"],
            "averages": {field: found.get(name) or 1.0 for field, name in names.items()},
            "average": found.get("length") or 1.0,
            "measured_at": self.sequence,
        }

    def _send_ranks(self) -> None:
        """Only those that differ, and in place: no document is indexed again."""
        entries = list(self._shards.entries("rank:{0 TO *]", [], "key,rank"))
        new = np.setdiff1d(self.ranks.keys[self.ranks.excess > 0], keys_in(entries))
        entries += self._shards.entries_of(new, EVERY, [], "key,rank")
        updates = [
            {"id": str(entry["key"]), "rank": {"set": float(rank)}}
            for entry, rank in zip(entries, self.ranks.of(keys_in(entries)), strict=True)
            if np.float32(entry["rank"]) != np.float32(rank)
        ]
        if updates:
            self._shards.update(updates, chain="signals")
            self._shards.commit()
