"""Answer requests for recommendations from the latest snapshot, events and models."""

import time
from collections.abc import Sequence
from functools import partial

import numpy as np

from dotori.model.errors import InvalidRequest
from dotori.model.protocols import Store
from dotori.model.recommending import (
    BoughtTogetherRequest,
    BuyAgainRequest,
    RatingsRequest,
    RecommendRequest,
    SimilarRequest,
)
from dotori.model.requests import MAX_DEPTH
from dotori.model.retrieval import Snapshot
from dotori.model.scope import Scope
from dotori.recommend.activity import Activity
from dotori.recommend.catalogue import Catalogue
from dotori.recommend.knowledge import Knowledge, Suppliers
from dotori.recommend.listing import Listing
from dotori.recommend.personal import Personal
from dotori.recommend.related import bought_with, looking_like, similar_to
from dotori.recommend.sources import Source
from dotori.recommend.trials import Trials
from dotori.recommend.visitor import Visitor
from dotori.results import Results, Understanding
from dotori.store.events import EventStore, RequestLog, Shown


class Recommender:
    def __init__(
        self, store: Store, events: EventStore, log: RequestLog, suppliers: Suppliers
    ) -> None:
        self._store = store
        self._events = events
        self._log = log
        self._suppliers = suppliers
        self._catalogue: Catalogue | None = None
        self._activity: Activity | None = None
        self._trials: Trials | None = None

    def recommend(self, snapshot: Snapshot, request: RecommendRequest, scope: Scope) -> Results:
        """A list that is not shown to anybody now is not logged, and tries out no new item."""
        listing = Listing(self.knowledge(snapshot), request, scope, self._store)
        visitor = self._visitor(listing, listing.keys_of(request.history))
        source = Personal(listing.known, request, visitor, listing.alike).source(scope.visible)
        explores = request.log and request.strategy == "default"
        hits = listing.hits(
            source, visitor, self._running_trials(listing.known) if explores else None
        )
        results = Results(hits, lambda: int(np.count_nonzero(listing.allowed)), {}, Understanding())
        return self._logged("recommend", listing, results) if request.log else results

    def similar(self, snapshot: Snapshot, request: SimilarRequest, scope: Scope) -> Results:
        listing = Listing(known := self.knowledge(snapshot), request, scope, self._store)
        listing.exclude(keys := listing.keys_of([request.id], required=True))
        if request.strategy == "image":
            source = looking_like(known, keys[0], scope.visible)
        elif request.strategy == "content":
            source = listing.alike(keys[0])
        else:
            source = similar_to(known, keys[0], listing.alike)
        return self._short_list("similar", listing, source, self._visitor(listing))

    def bought_together(
        self, snapshot: Snapshot, request: BoughtTogetherRequest, scope: Scope
    ) -> Results:
        listing = Listing(self.knowledge(snapshot), request, scope, self._store)
        listing.exclude(keys := listing.keys_of(request.id, required=True))
        source = bought_with(listing.known, keys)
        return self._short_list("bought_together", listing, source, self._visitor(listing))

    def buy_again(self, snapshot: Snapshot, request: BuyAgainRequest, scope: Scope) -> Results:
        listing = Listing(self.knowledge(snapshot), request, scope, self._store)
        visitor = Visitor(
            self._events.history(request.user, listing.known.catalogue.settings.events)
        )
        return self._short_list("buy_again", listing, visitor.purchases(), visitor)

    def predict_ratings(
        self, snapshot: Snapshot, request: RatingsRequest, scope: Scope
    ) -> dict[str, float | None]:
        known = self.knowledge(snapshot)
        if known.funnel is None:
            raise InvalidRequest("Predicting ratings takes a trained model. Run train first.")
        keys = known.catalogue.keys_of(request.ids, scope.filter)
        visitor = Visitor(self._events.history(request.user, known.catalogue.settings.events))
        history = visitor.visit(None).history
        ratings = known.funnel.predict_ratings(history, list(keys.values()), request.strategy)
        told = {id: float(r) for id, r in zip(keys, ratings, strict=True) if not np.isnan(r)}
        return {id: told.get(id) for id in request.ids}

    def knowledge(self, snapshot: Snapshot) -> Knowledge:
        catalogue = self._catalogue
        if catalogue is None or catalogue.snapshot is not snapshot:
            catalogue = self._catalogue = Catalogue(snapshot, self._store)
        return Knowledge(catalogue, partial(self._latest_activity, catalogue), self._suppliers)

    def _visitor(self, listing: Listing, named: Sequence[int] = ()) -> Visitor:
        """Read their events, and take what they are done with out of the listing."""
        settings = listing.known.catalogue.settings
        visitor = Visitor(self._events.history(listing.request.user, settings.events), named)
        listing.exclude(visitor.done_with(settings.recommend.drop))
        return visitor

    def _short_list(self, kind: str, listing: Listing, source: Source, visitor: Visitor) -> Results:
        def count() -> int:
            return len(source(listing.allowed, MAX_DEPTH).keys)

        results = Results(listing.hits(source, visitor), count, {}, Understanding())
        return self._logged(kind, listing, results)

    def _logged(self, kind: str, listing: Listing, results: Results) -> Results:
        request, hits = listing.request, results.hits
        trial = next((hit.id for hit in hits if hit.reason_kind == "explore"), None)
        if request.user is not None or trial is not None:
            details = request.model_dump(include={"filter", "context", "id"}, exclude_none=True)
            if trial is not None and listing.trial:
                details["trial_probability"] = listing.trial.probability
            strategy, ids = getattr(request, "strategy", "default"), [hit.id for hit in hits]
            about = results.request_id, time.time(), request.user, kind, None, strategy
            shown = Shown(*about, request.offset, trial, ids, details)
            self._log.add(shown, listing.known.catalogue.settings.events)
        return results

    def _latest_activity(self, catalogue: Catalogue) -> Activity:
        basis = self._events, catalogue.settings.events, catalogue.size
        if (activity := self._activity) is None or not activity.is_current(*basis):
            activity = self._activity = Activity(*basis)
        return activity

    def _running_trials(self, known: Knowledge) -> Trials | None:
        catalogue, established = known.catalogue, self._events.established()
        has_new_items = established is not None and catalogue.size > established + 1
        if not has_new_items or not catalogue.settings.recommend.trial_position:
            return None
        if (trials := self._trials) is None or not trials.is_current(catalogue):
            trials = self._trials = Trials(catalogue, established or 0, known.popularity, self._log)
        return trials
