"""What the recommenders make of one user, as features for the search ranker."""

import numpy as np

from dotori.model.event_arrays import EventArrays
from dotori.ranking.learned.tables import Features
from dotori.recommend.sources import Keys
from dotori.recommend.visitor import Visitor
from dotori.recommenders import Funnel

TASTE_EVENTS = 200
"""A search reads this many of its user's latest events, which bounds its time."""


def taste_features(funnel: Funnel, events: EventArrays, keys: Keys) -> Features:
    """Only these two models can score some items without scoring them all."""
    visitor = Visitor(events)
    taste, known = funnel.panel.taste(visitor.visit(None)), keys < funnel.size
    is_liked = (keys[:, None] == visitor.liked).any(axis=1)
    features: Features = {"taste.liked": is_liked.astype(np.float32)}
    for name, scale in (("als", 1), ("content", len(taste.items))):
        if len(taste.items) and (model := funnel.panel.models.get(name)):
            scores = features[f"taste.{name}"] = np.zeros(len(keys), np.float32)
            # A matrix product's last digits depend on how many rows it has.
            scores[known] = (model.consult(taste).scores(keys[known]) / scale).round(3)
    return features
