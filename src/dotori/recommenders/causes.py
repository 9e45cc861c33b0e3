"""Trace a hit back to the model that lifted it most, and to the history item behind that."""

import numpy as np

from dotori.recommenders.arrays import Keys, Scores
from dotori.recommenders.candidates import Cause
from dotori.recommenders.features import FEATURES
from dotori.recommenders.panel import SEATS, Hearing
from dotori.recommenders.ranker import Ranker
from dotori.recommenders.recommender import Opinion, Taste

SEEN = "seen"
"""The cause of an item that is there because the visitor looked at that very item."""

_VOICES = [*(seat.name for seat in SEATS), SEEN]


def _voice(feature: str) -> str:
    name = feature.removesuffix(".raw")
    return name if name in _VOICES else name.partition(".")[0]


_SPEAKS_FOR = np.array([[_voice(name) == v for name in FEATURES] for v in _VOICES], np.float32)
_OWN_FEATURE = [FEATURES.index(voice) for voice in _VOICES]
_IS_SPECIFIC = np.array([[voice not in ("popular", "trending")] for voice in _VOICES])
_POPULAR, _TRENDING = _VOICES.index("popular"), _VOICES.index("trending")


def causes_of_one(model: str, opinion: Opinion, taste: Taste, keys: Keys) -> list[Cause]:
    """For hits that one model is behind."""
    shares = opinion.affinity(keys)
    if shares is None or not shares.size:
        return [Cause(model)] * len(keys)
    sources, helped = taste.items[shares.argmax(axis=0)].tolist(), shares.max(axis=0) > 0
    return [
        Cause(model, item if some else None) for item, some in zip(sources, helped, strict=True)
    ]


def causes_of_ranked(
    ranker: Ranker, hearing: Hearing, table: Scores, keys: Keys, timed: bool
) -> list[Cause]:
    """Only a model that scored a hit above nothing can be its cause."""
    shown = table.take(np.searchsorted(hearing.keys, keys), axis=1)
    credits = _SPEAKS_FOR @ ranker.credits(shown, table.mean(axis=1))
    if not timed:  # With no times, the trends are popularity by another name.
        credits[_POPULAR] += credits[_TRENDING]
        credits[_TRENDING] = -np.inf
    has_say = shown[_OWN_FEATURE] > 0
    has_say[[_POPULAR, _TRENDING]] = hearing.opinions["popular"].scores(keys) > 0
    # A model that did not lift a hit is named only if nothing else can be.
    credits -= 1_000 * (_IS_SPECIFIC & (credits <= 0))
    winners = np.where(has_say, credits, -np.inf).argmax(axis=0)
    causes: dict[int, Cause] = {}
    for winner in set(winners.tolist()):
        voice, won = _VOICES[winner], keys[winners == winner]
        if voice in hearing.opinions:
            model = voice.partition(".")[0]
            found = causes_of_one(model, hearing.opinions[voice], hearing.tastes[voice], won)
        else:
            found = [Cause(SEEN, key) for key in won.tolist()]
        causes.update(zip(won.tolist(), found, strict=True))
    return [causes[key] for key in keys.tolist()]
