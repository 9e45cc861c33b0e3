"""Hand a collection's events, documents and vectors to training, and promote the result."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dotori.collection.parts import Parts
from dotori.learn import RECOMMENDER, training
from dotori.learn.catalogue import catalogue_of, groups_of
from dotori.learn.report import TrainingReport
from dotori.learn.request import TrainingRequest
from dotori.learn.versions import Versions
from dotori.model.documents import Document
from dotori.model.errors import InvalidRequest
from dotori.model.protocols import Progress, Store
from dotori.recommenders import Interactions
from dotori.recommenders.evidence import Catalogue


def train(
    folder: Path, parts: Parts, options: Mapping[str, Any], progress: Progress
) -> TrainingReport:
    started = time.perf_counter()
    request, store = TrainingRequest.of(options), parts.store
    versions = Versions(folder, RECOMMENDER)
    with versions.changing():
        # Events are read first, so that the catalogue covers every key that they name.
        log = parts.behaviour.events.arrays(store.settings().events)
        catalogue = _catalogue(parts, progress)
        log = log.take(np.isin(log.items, np.flatnonzero(catalogue.live), kind="table"))
        field, size = request.group_by, len(catalogue.live)
        funnel, report = training.train(
            Interactions.from_log(log),
            catalogue,
            subset=lambda rows: Interactions.from_log(log.take(rows)),
            groups=groups_of(_documents(store, progress), field, size) if field else None,
            k=request.k,
            progress=progress,
        )
        version = versions.promote(funnel, report) if request.promote else None
    return replace(report, version=version, seconds=time.perf_counter() - started)


def rollback(folder: Path) -> int:
    versions = Versions(folder, RECOMMENDER)
    with versions.changing():
        return versions.roll_back()


def _catalogue(parts: Parts, progress: Progress) -> Catalogue:
    catalogue = catalogue_of(_documents(parts.store, progress), parts.store.settings())
    if not catalogue.live.any():
        raise InvalidRequest("There is nothing to recommend. Add documents, and then train.")
    keys = np.flatnonzero(catalogue.live)
    spaces = []
    for snapshot in filter(None, (parts.vectors.snapshot("text"), parts.vectors.snapshot("image"))):
        vectors = snapshot.document_vectors(keys)
        present = vectors.any(axis=1)
        spaces.append((keys[present], vectors[present]))
    return catalogue._replace(vectors=tuple(spaces))


def _documents(store: Store, progress: Progress) -> Iterator[tuple[int, Document]]:
    """The live documents with their keys. One that is written meanwhile still comes once."""
    after, last, seen = 0, store.sequence(), set()
    while (changes := store.changes(after)).keys:
        for key, document in zip(changes.keys, changes.documents, strict=True):
            if document is not None and key not in seen:
                seen.add(key)
                yield key, document
        after = changes.sequences[-1]
        progress("Reading documents", min(after, last), last)
