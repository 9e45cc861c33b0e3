"""Choose the words to drop from a query that finds nothing."""

import numpy as np

from dotori.model.conditions import all_of, any_of
from dotori.model.retrieval import Retrieval, Snapshot
from dotori.query.planner import Part, Plan

_DOCUMENTS_WEIGHED = 50


def parts_to_drop(snapshot: Snapshot, plan: Plan, retrieval: Retrieval) -> list[Part]:
    """Those missing from the nearest document: the one that holds most, and then scores best."""
    optional = [part for part in plan.parts if not part.required]
    telling = [part for part in plan.parts if not all(word.stop for word in part.choice.words)]
    if not (optional and telling):
        return []
    loosened = all_of([plan.signed, any_of(part.condition for part in telling)])
    matches = snapshot.match(retrieval._replace(condition=loosened))
    best = matches.top(_DOCUMENTS_WEIGHED)
    if len(best.keys) == 0:
        return []
    held = {part.start: matches.passing(part.condition, best) for part in plan.parts}
    nearest = np.argmax(np.sum([held[part.start] for part in telling], axis=0))
    return [part for part in optional if not held[part.start][nearest]]
