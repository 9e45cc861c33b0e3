"""Hand a collection's events, documents and vectors to training, and promote the result."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from dotori.collection.parts import Parts
from dotori.collection.ranker_training import train_ranker
from dotori.learn import RANKER, RECOMMENDER, training
from dotori.learn.catalogue import catalogue_of, groups_of
from dotori.learn.listing import model_list
from dotori.learn.report import TrainingReport
from dotori.learn.request import RollbackRequest, TrainingRequest
from dotori.learn.versions import Versions
from dotori.model.documents import Document
from dotori.model.errors import InvalidRequest
from dotori.model.protocols import Progress, Store
from dotori.recommenders import Funnel, Interactions
from dotori.recommenders.evidence import Catalogue

if TYPE_CHECKING:
    from dotori.collection.facade import Collection


def train(
    folder: Path, parts: Parts, options: Mapping[str, Any], progress: Progress
) -> TrainingReport:
    started = time.perf_counter()
    request = TrainingRequest.of(options)
    funnels, rankers = Versions(folder, RECOMMENDER), Versions(folder, RANKER)
    with funnels.changing(), rankers.changing():
        ranker, of_search = train_ranker(parts, request, progress)
        funnel, report = _train_recommenders(parts, request, progress)
        version = funnels.promote(funnel, report) if request.promote else None
        if ranker and request.promote:
            of_search = replace(of_search, outcome="promoted")
            of_search = replace(of_search, version=rankers.promote(ranker, of_search))
    return replace(report, version=version, ranker=of_search, seconds=time.perf_counter() - started)


def rollback(folder: Path, model: str | None) -> int:
    name = RollbackRequest.of({"model": model}).model or model_list(folder).latest
    versions = Versions(folder, RANKER) if name == "ranker" else Versions(folder, RECOMMENDER)
    with versions.changing():
        return versions.roll_back()


def events_seen(collection: "Collection") -> int:
    """How many events have ever been tracked."""
    events = collection._parts.behaviour.events
    return events.version().sequence if events.exists else 0


def _train_recommenders(
    parts: Parts, request: TrainingRequest, progress: Progress
) -> tuple[Funnel, TrainingReport]:
    # Events are read first, so that the catalogue covers every key that they name.
    log = parts.behaviour.events.arrays(parts.store.settings().events)
    catalogue = _catalogue(parts, progress)
    log = log.take(np.isin(log.items, np.flatnonzero(catalogue.live), kind="table"))
    field, size = request.group_by, len(catalogue.live)
    return training.train(
        Interactions.from_log(log),
        catalogue,
        subset=lambda rows: Interactions.from_log(log.take(rows)),
        groups=groups_of(_documents(parts.store, progress), field, size) if field else None,
        k=request.k,
        progress=progress,
    )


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
