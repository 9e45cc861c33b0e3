"""Say why each hit is there. A reason names only an item that its reader may see."""

from collections.abc import Sequence

import numpy as np

from dotori.model.scope import Scope
from dotori.recommend.catalogue import Catalogue
from dotori.recommend.sources import Why, passing
from dotori.recommend.visitor import Visitor
from dotori.results import Hit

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
    "context": "Popular where {detail}",
    "trending": "Trending",
    "popular": "Popular",
    "top_rated": "Highly rated",
    "newest": "Among the latest added",
    "explore": "New, and being tried out",
    "pinned": "Pinned",
    "sponsored": "Sponsored",
}
_IMPERSONAL = ("context", "trending", "popular", "top_rated", "newest", "explore")


def give_reasons(
    hits: Sequence[Hit], whys: Sequence[Why], catalogue: Catalogue, scope: Scope, visitor: Visitor
) -> None:
    whys = [visitor.in_their_terms(why) for why in whys]
    snapshot, title_field = catalogue.snapshot, catalogue.settings.title
    keys = np.array(list({why.item for why in whys if why.item is not None}), np.int64)
    causes = catalogue.candidates(keys[passing(catalogue.mask(scope.filter), keys)])
    ids, _ = snapshot.identify(causes)
    titles = snapshot.values(causes, title_field if title_field in scope.visible else "id")
    items = {
        key: {"id": id, "title": str(title or id)}
        for key, id, title in zip(causes.keys.tolist(), ids, titles, strict=True)
    }
    for hit, (kind, key, detail) in zip(hits, whys, strict=True):
        item = None if key is None else items.get(key)
        if key is not None and item is None:
            kind = "taste"
        hit.reason = SENTENCES[kind].format(item=item and item["title"], detail=detail)
        # For someone with a history, the blend chooses even among trending items by their taste.
        if kind in _IMPERSONAL and not len(visitor.liked):
            hit.reason += " (not personal)"
        hit.reason_kind, hit.reason_item = kind, item
        hit.sponsored = kind == "sponsored"
