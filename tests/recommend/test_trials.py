from collections import Counter

import numpy as np
import pytest

from dotori.recommend import trials
from dotori.recommend.bandit import DRAWS, Bandit


def tried(results):
    return [hit.id for hit in results if hit.reason_kind == "explore"]


def test_a_choice_has_the_probability_that_it_reports():
    bandit = Bandit(np.array([100, 100, 0, 100]), np.array([5, 9, 0, 50]), seed=1)
    arms = np.array([0, 1, 2])
    choices = Counter(bandit.choose(arms, lot) for lot in range(DRAWS))
    assert {arm: times / DRAWS for (arm, _), times in choices.items()} == dict(choices.keys())
    assert sorted(choices) == list(zip(arms, bandit.probabilities(arms), strict=True))


def test_the_bandit_settles_on_the_best_arm():
    chance, rates = np.random.default_rng(0), np.array([0.02, 0.05, 0.03])
    shown, won = np.zeros((2, 3), np.int64)
    for seed in range(50):
        views = chance.multinomial(200, Bandit(shown, won, seed).probabilities(np.arange(3)))
        shown, won = shown + views, won + chance.binomial(views, rates)
    assert shown[1] > 0.7 * shown.sum()


def test_the_first_catalogue_is_not_on_trial(shop):
    assert tried(shop.recommend("u0", limit=60)) == []


def test_a_new_item_gets_the_slot_and_its_probability_is_logged(shop):
    shop.add({"id": id, "price": price} for id, price in [("x", 1), ("y", 1), ("dear", 999)])
    hit = shop.recommend("u0", filter="price < 500").hits[9]
    assert (hit.id in "xy", hit.reason_kind) == (True, "explore")
    (logged,) = shop.export_user("u0")["requests"]
    assert logged["trial"] == hit.id
    assert logged["details"]["trial_probability"] == pytest.approx(0.5, abs=0.1)
    assert tried(shop.recommend("u0", strategy="popular")) == []


def test_the_slot_learns_from_clicks_and_a_trial_ends(shop, monkeypatch):
    monkeypatch.setattr(trials, "REFRESH_SECONDS", 0)
    shop.configure({"recommend": {"trial_length": 15}})
    shop.add({"id": id} for id in ("good", "dull"))
    order = []
    for _ in range(35):
        results = shop.recommend()
        order += tried(results)
        if tried(results) == ["good"]:
            click = {"user": "fan", "item": "good", "type": "click"}
            shop.track([click | {"request_id": results.request_id, "timestamp": 1}])
        shop._parts.behaviour.requests.flush()
    assert Counter(order) == {"good": 15, "dull": 15}
    assert order[:18].count("good") >= 13
