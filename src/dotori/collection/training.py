"""Hand a collection's events, documents and vectors to training, and promote the result."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotori.collection.parts import Parts
from dotori.collection.ranker_training import train_ranker
from dotori.index.segments.file import DamagedIndex
from dotori.indexing.vectors import KINDS
from dotori.learn import RANKER, RECOMMENDER, training
from dotori.learn.catalogue import catalogue_of, groups_of
from dotori.learn.challenge import Incumbent, is_worse
from dotori.learn.listing import model_list
from dotori.learn.log import Log
from dotori.learn.report import TrainingReport
from dotori.learn.request import RollbackRequest, TrainingRequest
from dotori.learn.versions import Versions
from dotori.model.documents import Document
from dotori.model.errors import InvalidRequest
from dotori.model.protocols import Progress, Store
from dotori.recommenders import Funnel

if TYPE_CHECKING:
    from dotori.collection.facade import Collection

_KEPT = "The {} was rolled back, so it stays as it is until you train."
_BEATEN = (
    "The live recommender stays: on {0.users:,} users' latest events its nDCG is {0.live:.4f}, and "
    "the new one's {0.new:.4f}. To promote the new one all the same, train with force."
)


def train(
    folder: Path, parts: Parts, options: Mapping[str, Any], progress: Progress
) -> TrainingReport:
    started = time.perf_counter()
    request = TrainingRequest.of(options)
    funnels, rankers = Versions(folder, RECOMMENDER), Versions(folder, RANKER)
    with funnels.changing(), rankers.changing():
        ranker, of_search = train_ranker(parts, request, progress)
        live = None if request.force else _incumbent(funnels)
        funnel, report = _train_recommenders(parts, request, live, progress)
        kept = model_list(folder).rolled_back if request.keep_rollbacks else []
        objections = [_KEPT.format(name) for name in kept]
        if is_beaten := report.comparison is not None and is_worse(report.comparison):
            objections.append(_BEATEN.format(report.comparison))
        if request.promote and RECOMMENDER.name not in kept:
            funnels.end_rollback()
            if not is_beaten:
                report = replace(report, version=funnels.promote(funnel, report))
        if request.promote and RANKER.name not in kept:
            rankers.end_rollback()
            if ranker:
                of_search = replace(of_search, outcome="promoted")
                of_search = replace(of_search, version=rankers.promote(ranker, of_search))
    notes, seconds = [*report.notes, *objections], time.perf_counter() - started
    return replace(report, ranker=of_search, notes=notes, seconds=seconds)


def rollback(folder: Path, model: str | None) -> int:
    name = RollbackRequest.of({"model": model}).model or model_list(folder).latest
    versions = Versions(folder, RANKER) if name == "ranker" else Versions(folder, RECOMMENDER)
    with versions.changing():
        return versions.roll_back()


def events_seen(collection: "Collection") -> int:
    """How many events have ever been tracked."""
    events = collection._parts.behaviour.events
    return events.version().sequence if events.exists else 0


def _incumbent(funnels: Versions[Funnel]) -> Incumbent | None:
    with suppress(DamagedIndex):
        for version in funnels.manifest().versions[-1:]:
            _, report = funnels.record(version)
            return Incumbent(funnels.load(version), report["last_event"])
    return None


def _train_recommenders(
    parts: Parts, request: TrainingRequest, live: Incumbent | None, progress: Progress
) -> tuple[Funnel, TrainingReport]:
    events, settings = parts.behaviour.events, parts.store.settings()
    last = events.version().sequence
    catalogue = catalogue_of(_documents(parts.store, progress), settings)
    if not catalogue.live.any():
        raise InvalidRequest("There is nothing to recommend. Add documents, and then train.")
    spaces = filter(None, map(parts.vectors.snapshot, KINDS))
    catalogue = replace(catalogue, vectors=[space.document_vectors for space in spaces])
    field, size = request.group_by, len(catalogue.live)
    groups = groups_of(_documents(parts.store, progress), field, size) if field else None
    log = Log(partial(events.arrays, settings.events), last, catalogue.live)
    return training.train(log, catalogue, live, groups, request.k, progress)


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
