import time

import pytest

import dotori
from dotori import DotoriError
from dotori.model.strategies import RECOMMENDERS
from dotori.recommenders.funnel import STRATEGIES


def ids(results):
    return [hit.id for hit in results]


def user_in(shop, arm):
    return next(user for user in range(99) if shop.experiments.arm_of("e", user) == arm)


def test_a_fixed_test_withholds_its_verdict_until_the_planned_end(shop, arms, visit, wait):
    shop.experiments.start("e", arms=arms, metric="conversion", days=7, salt="s")
    visit(100)
    early = shop.experiments.report("e")
    assert (early.status, early.winner, early.p_value) == ("running", None, None)
    with pytest.raises(DotoriError, match="No verdict until"):
        shop.experiments.ship("e")
    wait(7)
    assert shop.experiments.report("e").verdict.startswith("brands wins: conversion with brands")
    assert shop.search("lamp", user=user_in(shop, "brands")).hits[0].id[0] == "t"
    assert shop.experiments.ship("e").shipped == "brands"
    assert shop.search("lamp").hits[0].id[0] == "b"


def test_a_fixed_test_that_is_stopped_early_never_gets_a_verdict(shop, arms, visit, wait):
    shop.experiments.start("e", arms=arms, salt="s")
    visit(100)
    shop.experiments.stop("e")
    wait(20)
    report = shop.experiments.report("e")
    assert (report.status, report.p_value) == ("inconclusive", None)


def test_an_arm_that_breaks_a_guardrail_does_not_win(shop, arms, visit):
    shop.experiments.start("e", arms=arms, sequential=True, guardrails=["revenue"], salt="s")
    visit(150, value=-5)
    report = shop.experiments.report("e")
    assert report.winner is None
    assert "brands breaks a guardrail: its revenue is 5 lower" in report.verdict


def test_the_metrics_count_what_exposed_users_did_after_exposure(shop, arms, wait):
    shop.experiments.start("e", arms=arms)
    user = user_in(shop, "brands")
    shop.track([{"user": user, "item": "t1", "value": 1_000}])
    wait(0.01)
    first = shop.search("lamp", user=user)
    shop.search("lamp", user=user, strategy="bm25")
    shop.search("lamp", user=user, limit=0)
    wait(1)
    shop.search("zzzzzz", user=user)
    shop.track(
        [
            {"type": "click", "item": first.hits[0].id, "request_id": first.request_id},
            {"type": "click", "item": first.hits[1].id, "request_id": first.request_id},
            {"type": "view", "user": user, "item": "b1", "duration": 10},
            {"type": "view", "user": user, "item": "b2", "duration": 30},
            {"type": "purchase", "user": user, "item": "b2", "value": 70},
            {"type": "return", "user": user, "item": "b3", "value": 20},
            {"user": user, "item": "b4", "value": 9, "timestamp": time.time() + 20 * 86_400},
            {"user": "never exposed", "item": "b2", "value": 500},
        ]
    )
    report = shop.experiments.report("e")
    values = {name: result.arms["brands"].value for name, result in report.metrics.items()}
    assert values.pop("latency") > 0
    assert report.users == {"titles": 0, "brands": 1}
    assert values == {
        "click_rate": 0.5,
        "conversion": 1,
        "revenue": 50,
        "dwell_time": 20,
        "return_visits": 1,
        "no_result_rate": 0.5,
    }


def test_an_erased_user_leaves_the_experiment(shop, arms):
    shop.experiments.start("e", arms=arms)
    shop.search("lamp", user="minji-kim")
    assert shop.export_user("minji-kim")["requests"][0]["details"]["experiment"] == "e"
    shop.erase_user("minji-kim")
    assert sum(shop.experiments.stop("e").users.values()) == 0
    assert not any(b"minji-kim" in path.read_bytes() for path in shop.folder.glob("*.sqlite*"))


def test_arms_keep_their_settings_but_see_new_documents(shop, arms):
    shop.experiments.start("e", arms=arms)
    user = user_in(shop, "titles")
    before = ids(shop.search("lamp", user=user))
    shop.configure({"weights": {"brand": 100, "title": 0.1}, "url_field": "link"})
    assert ids(shop.search("lamp", user=user)) == before != ids(shop.search("lamp"))
    shop.add([{"id": "new", "title": "acorn", "link": "/new"}])
    assert shop.search("acorn", user=user).hits[0].url == "/new"


@pytest.mark.parametrize("interleave", [False, True])
def test_arms_stay_within_a_readers_scope(shop, arms, interleave):
    shop.experiments.start("e", arms=arms, interleave=interleave)
    view = shop.view(filter="brand = 'plain'")
    assert {hit.id[0] for user in range(10) for hit in view.search("lamp", user=user)} == {"t"}


def test_other_handles_and_restored_copies_follow(shop, arms, tmp_path):
    with dotori.open(shop.folder) as other:
        other.search("lamp", user="warm")
        shop.experiments.start("e", arms=arms)
        assert other.search("lamp", user=(user := user_in(shop, "brands"))).hits[0].id[0] == "b"
        shop.backup(tmp_path / "saved.zip")
        shop.experiments.stop("e")
        assert other.search("lamp", user=user).hits[0].id[0] == "t"
    dotori.restore(tmp_path / "copy", tmp_path / "saved.zip")
    with dotori.open(tmp_path / "copy") as copy:
        assert copy.search("lamp", user=user).hits[0].id[0] == "b"


def test_a_stopped_experiments_report_outlives_the_log(shop, arms, visit, wait):
    shop.experiments.start("e", arms=arms, sequential=True, salt="s")
    visit(100)
    report = shop.experiments.stop("e")
    shop.experiments.start("forgotten", arms=arms)
    wait(91)
    shop.search("lamp", user="later")
    assert shop.experiments.report("e") == report
    assert shop.experiments.report("forgotten").status == "invalid"


def test_a_shipped_strategy_serves_default(shop):
    shop.experiments.start("e", arms=["default", "bm25"])
    shop.experiments.start("r", arms=["default", "newest"], surface="recommend")
    shop.track([{"user": "fan", "item": "t0"}])
    assert shop.search("lamq").total and ids(shop.recommend())[0] == "t0"
    shop.experiments.ship("e", "bm25")
    shop.experiments.ship("r", "newest")
    assert not shop.search("lamq").total and shop.search("lamq", strategy="keyword").total
    assert ids(shop.recommend())[0] == "b11"


def test_a_default_strategy_that_is_not_ready_fails_no_request(shop):
    shop.configure({"strategies": {"search": "semantic", "recommend": "als"}})
    assert (shop.search("lamp").total, len(shop.recommend(user="u").hits)) == (24, 10)
    assert set(RECOMMENDERS) == set(STRATEGIES)


def test_recommendations_can_be_interleaved(shop):
    shop.track([{"user": "fan", "item": "t0"}])
    shop.experiments.start("e", arms=["popular", "newest"], surface="recommend", interleave=True)
    results = shop.recommend(user="u", limit=2)
    assert set(ids(results)) == {"t0", "b11"}
    shop.track([{"type": "click", "item": "b11", "request_id": results.request_id}])
    assert shop.experiments.report("e").metrics["click_share"].arms["newest"].value == 1


def test_an_arms_model_outlasts_training_and_can_be_shipped(shop):
    def train_for(item, buyers):
        shop.track({"user": f"{item}-{n}", "item": item} for n in range(buyers))
        return shop.train().version

    def best(user=None):
        return ids(shop.recommend(user=user))[0]

    old, _ = train_for("t1", 5), train_for("t2", 10)
    arms = {"live": "popular", "old": {"strategy": "popular", "recommender": old}}
    shop.experiments.start("e", arms=arms, surface="recommend")
    for buyers in (20, 30, 40):
        train_for("t3", buyers)
    assert [best(user_in(shop, "old")), best(user_in(shop, "live")), best()] == ["t1", "t2", "t3"]
    shop.experiments.ship("e", "old")
    assert best() == "t1"
    assert list(shop.folder.glob("models/held/*")) == []


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"arms": ["default"]}, "at least 2"),
        ({"arms": ["default", "bm52"]}, 'Did you mean "bm25"'),
        ({"arms": ["default", "semantic"]}, "embed"),
        ({"arms": ["default", "als"], "surface": "recommend"}, "trained first"),
        ({"arms": {"a": {}, "b": {"recommender": 4}}}, "no recommender version 4"),
        ({"arms": {"a": {}, "b": {"settings": {"language": "french"}}}}, 'share "language"'),
        ({"arms": ["default", "bm25"], "days": 100}, "keep_requests_days"),
        ({"arms": ["default", "bm25"], "metric": "joy"}, "conversion"),
    ],
)
def test_a_plan_that_cannot_run_is_refused(shop, plan, message):
    with pytest.raises(DotoriError, match=message):
        shop.experiments.start("e", **plan)
    assert list(shop.experiments) == []


def test_a_plan_cannot_be_changed_nor_a_surface_shared(shop, arms):
    shop.experiments.start("e", arms=arms)
    with pytest.raises(DotoriError, match="cannot be changed"):
        shop.experiments.start("e", arms=arms, days=1)
    with pytest.raises(DotoriError, match='"e" is running on search'):
        shop.experiments.start("f", arms=arms)
