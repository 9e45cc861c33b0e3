"""How far predicted ratings are from those that users went on to give."""

from collections.abc import Sequence

import numpy as np

from dotori.learn.splits import Case
from dotori.recommenders.arrays import Keys, Scores
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.funnel import Funnel
from dotori.recommenders.history import History
from dotori.recommenders.recommender import RatingPredictor

PRIOR_RATINGS = 5


class Biases:
    """The baseline: the mean, plus an item's and a user's shrunken distances from it."""

    def __init__(self, evidence: Evidence) -> None:
        pairs = evidence.pairs
        rated = ~np.isnan(pairs.ratings)
        users, items, ratings = pairs.users[rated], pairs.items[rated], pairs.ratings[rated]
        self._mean, self._range = ratings.mean(), (ratings.min(), ratings.max())
        residuals, of_users = ratings - self._mean, np.zeros(users.max() + 1)
        for _ in range(5):
            totals = evidence.by_item(items, residuals - of_users[users])
            self._of_items = totals / (evidence.by_item(items) + PRIOR_RATINGS)
            sums = np.bincount(users, residuals - self._of_items[items])
            of_users = sums / (np.bincount(users) + PRIOR_RATINGS)

    def predict(self, history: History, keys: Keys) -> Scores:
        residuals = history.ratings - self._mean - self._of_items[history.items]
        bias = np.nansum(residuals) / (np.isfinite(residuals).sum() + PRIOR_RATINGS)
        ratings: Scores = np.clip(self._mean + bias + self._of_items[keys], *self._range)
        return ratings


def rmse_of(funnel: Funnel, evidence: Evidence, cases: Sequence[Case]) -> dict[str, float]:
    """Where a model cannot tell, the baseline answers, so all are judged on the same ratings."""
    cases = [case for case in cases if len(case.rated)]
    if not cases or "funk_svd" not in funnel:
        return {}
    biases = Biases(evidence)
    given = np.concatenate([case.ratings for case in cases])
    baseline = np.concatenate([biases.predict(case.visit.history, case.rated) for case in cases])
    predictions = {"biases": baseline}
    for name, model in funnel.panel.models.items():
        if isinstance(model, RatingPredictor):
            each = [funnel.predict_ratings(case.visit.history, case.rated, name) for case in cases]
            told = np.concatenate(each)
            predictions[name] = np.where(np.isnan(told), baseline, told)
    errors = {
        name: float(np.mean((told - given) ** 2) ** 0.5) for name, told in predictions.items()
    }
    return dict(sorted(errors.items(), key=lambda entry: entry[1]))
