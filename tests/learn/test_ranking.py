import lightgbm
import numpy as np
import pytest

from dotori.learn import ranking
from dotori.learn.contest import winner
from dotori.learn.examples import Example, Examples
from dotori.recommenders.features import FEATURES
from dotori.recommenders.ranker import Ranker

ALS, NEXT, ITEMS = map(FEATURES.index, ["als", "next", "visitor.items"])


def examples(merit, count=400):
    random = np.random.default_rng(0)
    tables = random.normal(size=(count, len(FEATURES), 20)).astype(np.float32)
    tables[:, ITEMS] = tables[:, ITEMS, :1]
    return [Example(table, merit(table) == merit(table).max()) for table in tables]


def share_found(ranker, cases):
    return np.mean([case.hits[ranker.scores(case.table).argmax()] for case in cases])


def test_the_weights_find_the_feature_that_matters():
    cases = examples(lambda table: table[NEXT])
    ranker = ranking.fit_weights(Examples.of(cases[:300]))
    assert share_found(ranker, cases[300:]) > 0.7 > share_found(Ranker.blend(), cases[300:])


def test_the_trees_learn_which_model_suits_which_visitor():
    cases = examples(lambda table: table[ALS if table[ITEMS, 0] > 0 else NEXT], 1_000)
    linear = ranking.fit_weights(Examples.of(cases[:800]))
    boosted = ranking.fit_trees(cases[:800], linear)
    assert share_found(boosted, cases[800:]) > share_found(linear, cases[800:]) + 0.1


@pytest.mark.parametrize("rows", [10, 3_000])
def test_the_forest_scores_as_lightgbm_does_and_its_credits_add_up(rows):
    table = np.random.default_rng(0).normal(size=(len(FEATURES), rows)).astype("f").round(1)
    options = ranking.LIGHTGBM | {"objective": "regression", "feature_fraction": 1}
    booster = lightgbm.train(options, lightgbm.Dataset(table.T, table[0] * table[1]), 20)
    ranker = Ranker(Ranker.blend({}).weights, ranking.forest_of(booster))
    assert ranker.scores(table) == pytest.approx(booster.predict(table.T), abs=1e-5)
    credits = ranker.credits(table, table.mean(axis=1))
    assert np.ptp(ranker.scores(table) - credits.sum(axis=0)) < 1e-5


def test_one_model_takes_over_only_with_a_lead_beyond_chance():
    random = np.random.default_rng(0)
    blend, luck = random.random(400), np.tile([0.3, -0.29], 200)
    ndcgs = {"blend": blend, "ranker": blend - 0.001, "popular": blend + luck}
    assert winner(ndcgs, ["blend", "ranker"]) == "blend"
    assert winner(ndcgs | {"als": blend + luck + 0.1}, ["blend", "ranker"]) == "als"
