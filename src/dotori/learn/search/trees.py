"""Fit LambdaMART's trees to what a score gets wrong."""

from typing import Any

import numpy as np

from dotori.learn.ranking import LIGHTGBM, forest_of
from dotori.learn.search.examination import Numbers
from dotori.learn.search.lists import Lists
from dotori.ranking.learned.clicks import OF_QUERY
from dotori.ranking.learned.ranker import Trees
from dotori.ranking.learned.tables import table_of

TREES = 100

_OPTIONS = LIGHTGBM | {
    "extra_trees": False,
    "min_data_in_leaf": 20,
    "lambda_l2": 10.0,
    "learning_rate": 0.1,
    "feature_fraction": 1.0,
    "lambdarank_norm": False,
}
_FOR_NEW_QUERIES = {
    "extra_trees": True,
    "learning_rate": 0.05,
    "feature_fraction": 0.6,
    "lambdarank_norm": True,
}

_RISING = ("score", "text", "coverage", "exactness", "proximity", "meaning", "clicks", "taste")
"""More of these is never worse. Saying so keeps the trees from learning the luck of a few queries,
and from lifting hits that nobody has seen just for being far down the list."""


def fit_general(lists: Lists) -> Trees:
    names = [name for name in lists.features if name not in OF_QUERY]
    return _fit(lists, names, lists.odds(None), _FOR_NEW_QUERIES)


def fit_familiar(lists: Lists, general: Trees | None) -> Trees:
    return _fit(lists, list(lists.features), lists.odds(general), {})


def _fit(lists: Lists, names: list[str], odds: Numbers, options: dict[str, Any]) -> Trees:
    import lightgbm

    gains, labels = np.unique(np.append(0, lists.labels), return_inverse=True)
    options = _OPTIONS | options | {"label_gain": gains.tolist()}
    options["monotone_constraints"] = [int(name.startswith(_RISING)) for name in names]
    data = lightgbm.Dataset(
        table_of(lists.features, names, len(odds)).T,
        labels[1:],
        group=np.unique(lists.lists, return_counts=True)[1],
        # What position accounts for is given, so the trees learn only what the hit itself does.
        init_score=odds + np.log(lists.examined),
        params={"feature_pre_filter": False},
    )
    booster = lightgbm.train(options, data, TREES)
    importance = booster.feature_importance("gain").tolist()
    return Trees(forest_of(booster), dict(zip(names, importance, strict=True)))
