"""One vector index in Solr: reading its latest state, and writing the next one."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dotori.solr.entries import tombstone
from dotori.solr.generations import Generations, Site
from dotori.solr.shards import Entry, Shards
from dotori.solr.syntax import LIVE
from dotori.solr.vectors.snapshot import Manifest, SolrVectorSnapshot, packed
from dotori.solr.writer import DOCUMENTS_PER_COMMIT
from dotori.store.shared import SharedState
from dotori.vectors.manifest import Edition
from dotori.vectors.segment import Rows
from dotori.vectors.snapshot import VectorSnapshot


class SolrVectors:
    """Implements `VectorHome`."""

    def __init__(self, folder: Path, site: Site, kind: str) -> None:
        self._generations = Generations(site, SharedState(folder), f"vectors-{kind}")
        self._latest: tuple[bytes, SolrVectorSnapshot] | None = None

    def snapshot(self) -> SolrVectorSnapshot | None:
        if (content := self._generations.manifest()) is None:
            return None
        if (latest := self._latest) is None or latest[0] != content:
            manifest = Manifest.model_validate_json(content)
            shards = Shards(self._generations, manifest.collection)
            latest = self._latest = content, SolrVectorSnapshot(manifest, shards)
        return latest[1]

    def after(self, base: VectorSnapshot) -> "Writer":
        assert isinstance(base.manifest, Manifest)
        return Writer(self._generations, base.manifest, self._generations.manifest())

    def anew(self, edition: Edition, store: str) -> "Writer":
        return Writer(self._generations, Manifest(edition=edition, store=store), None)

    def sweep(self) -> None:
        self._generations.sweep()

    def remove(self) -> None:
        if self._generations.manifest():
            self._generations.forget()
            self.sweep()

    def forget(self) -> None:
        self._latest = None


class Writer:
    """Implements `VectorWriting`. `following` is the published manifest that it continues."""

    def __init__(self, generations: Generations, base: Manifest, following: bytes | None) -> None:
        self.edition = base.edition
        self.sequence = base.sequence
        self.dimensions = len(base.total)
        self._generations = generations
        self._manifest = base
        self._following = following if base.collection else None
        self._shards = Shards(generations, base.collection)
        self._fields = set(base.fields)
        self._rows, self._total = base.rows, np.array(base.total or 0.0)
        self._changed: set[int] = set()

    def add(self, rows: Rows, sequence: int, fields: Iterable[str] = ()) -> None:
        if len(rows.keys):
            self.dimensions = rows.codes.coarse.shape[1]
            self._rows += len(rows.keys)
            self._total = self._total + rows.codes.vectors().sum(axis=0)
            if not self._shards.name:
                name = self._generations.create("vectors.xml", {"DIMENSIONS": str(self.dimensions)})
                self._shards = Shards(self._generations, name)
        if self._shards.name:
            self._shards.update(_entries(rows, sequence))
            self._changed.update(rows.changed.tolist())
        self.sequence = sequence
        self._fields.update(fields)
        if len(self._changed) >= DOCUMENTS_PER_COMMIT:
            self.draft()

    def draft(self) -> SolrVectorSnapshot:
        size = self._manifest.size
        if self._changed:
            self._shards.commit(self._manifest.sequence, len(self._changed))
            size, self._changed = self._shards.count(LIVE), set()
        self._manifest = Manifest(
            edition=self.edition,
            store=self._manifest.store,
            sequence=self.sequence,
            fields=frozenset(self._fields),
            collection=self._shards.name,
            size=size,
            rows=self._rows,
            total=tuple(self._total.tolist()) if self._rows else (),
        )
        return SolrVectorSnapshot(self._manifest, self._shards)

    def publish(self) -> None:
        content = self.draft().manifest.model_dump_json().encode()
        if self._following:
            self._generations.publish(content, self._following)
        else:
            self._generations.swap(content)


def _entries(rows: Rows, sequence: int) -> list[Entry]:
    """A batch's last sequence number will do for all: none of them had changed again by then."""
    places = defaultdict(list)
    for place, key in enumerate(rows.keys.tolist()):
        places[key].append(place)
    entries = {key: tombstone(key, sequence) for key in rows.changed.tolist()}
    for key, own in places.items():
        codes = rows.codes.take(np.array(own))
        # A vector of zeros has no direction, and Lucene refuses it.
        vectors = enumerate(filter(any, codes.coarse.tolist()))
        passages = [{"id": f"{key}.{n}", "owner": key, "vector": vector} for n, vector in vectors]
        entries[key].update(live=1, digests=rows.digests[own].tolist(), codes=packed(codes))
        entries[key]["_childDocuments_"] = passages
    return list(entries.values())
