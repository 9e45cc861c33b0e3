"""The ranker's view of the candidates. Training and serving both call `features`."""

import numpy as np

from dotori.recommenders.arrays import Scores
from dotori.recommenders.facts import FACTS
from dotori.recommenders.models.gf_cf import Filtered
from dotori.recommenders.panel import PERSONAL_SEATS, Hearing, Panel

FLOOR = 0.05
"""Added to a share before its log is taken: how much a model's silence counts against an item."""

_SCORES = (*(seat.name for seat in PERSONAL_SEATS), "gf_cf.links")
_VISITOR = ("items", "idle", "span", "mainstream", "growth")

FEATURES = (
    *_SCORES,
    *FACTS,
    "context",
    "seen",
    "seen.lately",
    *(f"{name}.raw" for name in _SCORES),
    *(f"visitor.{name}" for name in _VISITOR),
)
"""The part before the first dot says what a feature speaks for: a model, mostly."""

_FACTS_START = len(_SCORES)
_CONTEXT, _SEEN, _SEEN_LATELY = (FEATURES.index(n) for n in ("context", "seen", "seen.lately"))
_RAW = slice(_SEEN_LATELY + 1, _SEEN_LATELY + 1 + len(_SCORES))
_POPULARITY, _GROWTH = (list(FACTS).index(name) for name in ("popular", "trending.growth"))


def features(panel: Panel, hearing: Hearing) -> Scores:
    """A row for each of `FEATURES`, and a column for each candidate."""
    table = np.zeros((len(FEATURES), len(hearing.keys)), np.float32)
    table[_RAW] = scores = _scores(hearing)
    table[:_FACTS_START] = _log_shares(scores)
    table[_FACTS_START:_CONTEXT] = panel.facts.take(hearing.keys, axis=0).T
    table[_CONTEXT] = _context_lifts(hearing)
    table[_SEEN], table[_SEEN_LATELY] = _seen(hearing)
    table[_RAW.stop :] = _visitor(panel, hearing)[:, None]
    return table


def _scores(hearing: Hearing) -> Scores:
    scores = np.zeros((len(_SCORES), len(hearing.keys)), np.float32)
    for row, name in enumerate(_SCORES):
        if opinion := hearing.opinions.get(name):
            scores[row] = opinion.scores(hearing.keys)
    if isinstance(filtered := hearing.opinions.get("gf_cf"), Filtered):
        scores[-1] = filtered.linear.at(hearing.keys)
    return scores


def _log_shares(scores: Scores) -> Scores:
    """Each score against its model's best, which puts all models and visitors on one scale."""
    best = scores.max(axis=1, keepdims=True, initial=1e-12)
    shares: Scores = np.log1p(np.maximum(scores, 0) / (FLOOR * best))
    return shares


def _context_lifts(hearing: Hearing) -> Scores | float:
    if "context" not in hearing.opinions:
        return 0.0
    here, usual = (hearing.opinions[name].scores(hearing.keys) for name in ("context", "trending"))
    return np.log(np.divide(here, usual, out=np.ones_like(here), where=(here > 0) & (usual > 0)))


def _seen(hearing: Hearing) -> Scores:
    """How strongly, and how lately, the visitor has met each candidate itself."""
    keys, taste = hearing.keys, hearing.taste
    seen = np.zeros((2, len(keys)), np.float32)
    columns = np.searchsorted(keys[:-1], taste.items)
    if len(keys) and len(met := np.flatnonzero(keys[columns] == taste.items)):
        seen[:, columns[met]] = taste.weights[met], 1 / (len(taste.items) - met)
    return seen


def _visitor(panel: Panel, hearing: Hearing) -> Scores:
    """Ages count from the end of the log, so an old log serves as it validated."""
    history, items = hearing.visit.history, hearing.taste.items
    idle, first = panel.clock.ages(history.times[[-1, 0]]) if len(history.items) else (1, 1)
    usual = panel.facts.take(items, axis=0).sum(axis=0) / max(len(items), 1)
    return np.array([len(items), idle, first - idle, usual[_POPULARITY], usual[_GROWTH]])
