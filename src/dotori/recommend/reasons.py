"""Say why each hit is there. A reason names only an item that its reader may see."""

from collections.abc import Sequence

import numpy as np

from dotori.model.protocols import Store
from dotori.model.scope import Scope
from dotori.recommend.catalogue import Catalogue
from dotori.recommend.sources import Why, passing
from dotori.results import Hit, Page

SENTENCES = {
    "bought": "Because you bought {item}",
    "rated": "Because you rated {item} highly",
    "carted": "Because you put {item} in your cart",
    "viewed": "Because you viewed {item}",
    "named": "Because you showed interest in {item}",
    "taste": "Based on your history",
    "similar": "Similar to {item}",
    "also": "People who chose {item} also chose this",
    "together": "Bought together with {item}",
    "again": "You bought this {detail}",
    "interest": "For your interest in {detail}",
    "context": "Popular where {detail} (not personal)",
    "trending": "Trending (not personal)",
    "popular": "Popular (not personal)",
    "top_rated": "Highly rated (not personal)",
    "newest": "Among the latest added (not personal)",
    "explore": "New, and being tried out (not personal)",
    "pinned": "Pinned",
    "sponsored": "Sponsored",
}


def give_reasons(
    hits: Sequence[Hit], whys: Sequence[Why], catalogue: Catalogue, store: Store, scope: Scope
) -> None:
    keys = np.array(list({why.item for why in whys if why.item is not None}), np.int64)
    causes = catalogue.candidates(keys[passing(catalogue.mask(scope.filter), keys)])
    shown = Page.hits(catalogue.snapshot, causes, store, catalogue.settings, scope.visible)
    items = {
        key: {"id": cause.id, "title": cause.title or cause.id}
        for key, cause in zip(causes.keys.tolist(), shown, strict=True)
    }
    for hit, (kind, key, detail) in zip(hits, whys, strict=True):
        item = None if key is None else items.get(key)
        if key is not None and item is None:
            kind = "taste"
        hit.reason = SENTENCES[kind].format(item=item and item["title"], detail=detail)
        hit.reason_kind, hit.reason_item = kind, item
        hit.sponsored = kind == "sponsored"
