"""A trained version, as requests use it: candidates, then ranking, then whatever fills the list."""

from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from dotori.model.errors import InvalidRequest, did_you_mean
from dotori.recommenders.arrays import NO_KEYS, Keys, Mask, Scores
from dotori.recommenders.candidates import Candidates, Cause
from dotori.recommenders.causes import causes_of_one, causes_of_ranked
from dotori.recommenders.features import features
from dotori.recommenders.history import History, Visit
from dotori.recommenders.models import MODELS
from dotori.recommenders.models.charts import Popular
from dotori.recommenders.models.content import Content
from dotori.recommenders.panel import Panel
from dotori.recommenders.ranker import Ranker
from dotori.recommenders.recommender import RatingPredictor, Recommender, Taste

DEFAULT = "default"
STRATEGIES = (DEFAULT, *MODELS)

SHALLOWEST = 1_000
"""An approximate search goes at least this deep, so that the pages of a list agree."""

_FILLERS = ("gf_cf", "content", "context", "trending", "newest")
_SIMILAR_SHARES = {"item_knn": 0.6, "content": 0.4}


@dataclass(frozen=True)
class Funnel:
    """In each call, `allowed` is indexed by key, and applies before anything is cut off."""

    panel: Panel
    ranker: Ranker
    leader: str | None = None
    """The model that serves `default` alone, if one beat the ranker."""

    def __contains__(self, strategy: str) -> bool:
        return strategy == DEFAULT or strategy in self.panel.models

    @property
    def size(self) -> int:
        """Keys from here on are newer than the models."""
        return self.panel.size

    @property
    def popularity(self) -> Scores:
        """How many people liked each item, by key."""
        return cast(Popular, self.panel.models["popular"]).totals

    def recommend(
        self, visit: Visit, allowed: Mask, count: int, strategy: str = DEFAULT
    ) -> Candidates:
        taste, allowed = self.panel.taste(visit), self._fitted(allowed)
        if strategy != DEFAULT:
            return self._alone(strategy, taste, allowed, count)
        if self.leader:
            found = self._alone(self.leader, taste, allowed, count)
        elif len(taste.items):
            found = self._ranked(visit, taste, allowed, count)
        else:
            found = Candidates(NO_KEYS, np.empty(0, np.float32), lambda keys: [])
        for name in _FILLERS:
            if len(found.keys) < count and name in self.panel.models:
                allowed[found.keys] = False
                found = found.then(self._alone(name, taste, allowed, count - len(found.keys)))
        return found

    def similar(self, key: int, allowed: Mask, count: int) -> Candidates:
        """Items that have the same users as this one, or the same content."""
        taste, allowed = Taste.of(History.of([key]), self.size), self._fitted(allowed)
        allowed[taste.items] = False
        names = [name for name in _SIMILAR_SHARES if name in self.panel.models]
        opinions = [self.panel.models[name].consult(taste) for name in names]
        found = (opinion.best(allowed, max(count, SHALLOWEST)) for opinion in opinions)
        keys = np.unique(np.concatenate([NO_KEYS, *found]))
        shares = np.zeros((len(names), len(keys)), np.float32)
        for row, (name, opinion) in enumerate(zip(names, opinions, strict=True)):
            shares[row] = _SIMILAR_SHARES[name] * opinion.scores(keys).clip(0)

        def explain(shown: Keys) -> list[Cause]:
            rows = (shares[:, column].argmax() for column in np.searchsorted(keys, shown))
            return [Cause(names[row], key) for row in rows]

        return Candidates.ranked(keys, shares.sum(axis=0), count, explain)

    def predict_ratings(self, history: History, keys: ArrayLike, model: str = "funk_svd") -> Scores:
        """NaN for an item that the model cannot judge."""
        predictor = self._model(model)
        if not isinstance(predictor, RatingPredictor):
            raise InvalidRequest(
                f"{model} predicts no ratings. Use funk_svd, item_knn or user_knn."
            )
        keys = np.asarray(keys, np.int64)
        ratings, known = np.full(len(keys), np.nan, np.float32), keys < self.size
        ratings[known] = predictor.predict(Taste.of(history, self.size), keys[known])
        return ratings

    def likeness(self, keys: ArrayLike) -> Scores:
        """The cosine of the content of each pair of some items."""
        keys = np.asarray(keys, np.int64)
        cosines, known = np.eye(len(keys), dtype=np.float32), keys < self.size
        if isinstance(content := self.panel.models.get("content"), Content):
            cosines[np.ix_(known, known)] = content.likeness(keys[known], keys[known]).clip(0, 1)
            np.fill_diagonal(cosines, 1)
        return cosines

    def _ranked(self, visit: Visit, taste: Taste, allowed: Mask, count: int) -> Candidates:
        hearing = self.panel.hear(visit, taste, allowed)
        table = features(self.panel, hearing)
        scores = self.ranker.scores(table)
        # The ranker's scores are log odds, give or take a constant.
        odds = np.exp((scores - scores.max(initial=-np.inf)).clip(-60))
        timed = bool(self.panel.clock.span)
        explain = partial(causes_of_ranked, self.ranker, hearing, table, timed=timed)
        return Candidates.ranked(hearing.keys, odds, count, explain)

    def _alone(self, name: str, taste: Taste, allowed: Mask, count: int) -> Candidates:
        opinion = self._model(name).consult(taste)
        keys = opinion.best(allowed, max(count, SHALLOWEST))
        if name == "trending" and not self.panel.clock.span:
            name = "popular"
        explain = partial(causes_of_one, name, opinion, taste)
        return Candidates.ranked(keys, opinion.scores(keys), count, explain)

    def _model(self, name: str) -> Recommender:
        if name in self.panel.models:
            return self.panel.models[name]
        if name in MODELS:
            raise InvalidRequest(
                f"{name} is not trained: it needs {MODELS[name].needs}. Add some and train again, "
                "or use the default strategy."
            )
        raise unknown_strategy(name)

    def _fitted(self, allowed: Mask) -> Mask:
        """A copy, of the length that the kernels count on."""
        fitted = np.zeros(self.size, np.bool_)
        fitted[: len(allowed)] = allowed[: self.size]
        return fitted


def unknown_strategy(name: str) -> InvalidRequest:
    hint = did_you_mean(name, STRATEGIES) or f" Choose from: {', '.join(STRATEGIES)}."
    return InvalidRequest(f'There is no recommendation strategy "{name}".{hint}')
