"""Training as its users meet it."""

import json
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

import dotori
from dotori.learn import RECOMMENDER, training
from dotori.learn.log import Log
from dotori.learn.versions import Versions

COMBINATIONS = {"ranker", "linear", "blend"}


def ids(results):
    return [hit.id for hit in results.hits]


def test_each_model_is_reported_beside_the_combinations(trained):
    _, report = trained
    models = report.validation.models
    assert {*COMBINATIONS, "popular", "content", "item_knn", "user_knn", "als"} <= models.keys()
    assert (report.events, report.users, report.items, report.version) == (1_920, 240, 160, 1)
    assert report.validation.split == "time" and report.validation.since.startswith("2024-02")
    assert report.untrained["funk_svd"] == "ratings"


def test_what_serves_is_personal_and_beats_the_popular_list(trained):
    collection, report = trained
    models = report.validation.models
    assert models[report.default].ndcg >= models["linear"].ndcg
    assert models[report.default].ndcg > 2 * models["popular"].ndcg
    assert all(id.startswith("chess") for id in ids(collection.recommend(user="u2")))


def test_exposure_is_reported_by_a_field(trained):
    validation = trained[1].validation
    assert validation.groups == dict.fromkeys(["camping", "cooking", "chess", "cycling"], 0.25)
    assert sum(validation.models["als"].exposure.values()) == pytest.approx(1)


def test_serving_loads_no_training_library(trained):
    script = (
        "import sys, dotori; dotori.open(sys.argv[1]).recommend(history=['chess-1']);"
        "print({'lightgbm', 'implicit'} & sys.modules.keys())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, trained[0].folder], text=True)
    assert printed.strip() == "set()"


def test_events_with_no_timestamps_are_validated_on_each_users_last_items(shop, events_of):
    shop.track(events_of(160, timed=False))
    report = shop.train()
    assert (report.validation.split, report.validation.since) == ("last_items", None)
    assert "The LightGBM ranker needs 300" in report.notes[0]
    assert all(id.startswith("cooking") for id in ids(shop.recommend(user="u1")))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("users", [0, 1, 12])
def test_with_little_data_a_fixed_blend_serves_and_says_so(users, shop, events_of):
    shop.track(events_of(users))
    report = shop.train()
    assert (report.default, report.validation, report.version) == ("blend", None, 1)
    assert "A fixed blend of the models serves" in report.notes[0]
    assert all(id.startswith("chess") for id in ids(shop.recommend(history=["chess-3"])))


def test_ratings_are_validated_against_biases(shop, events_of):
    events = events_of(80)
    shop.track([event | {"rating": 5 - int(event["item"][-1]) % 4} for event in events])
    rmse = shop.train().validation.rmse
    assert rmse.keys() == {"biases", "funk_svd", "item_knn", "user_knn"}
    assert rmse["funk_svd"] < 0.8


def test_deleted_items_are_not_learnt(shop, events_of):
    shop.track(events := events_of(12))
    shop.delete([f"chess-{number}" for number in range(40)])
    report = shop.train()
    assert (report.items, report.events) == (120, len(events) * 3 // 4)


def test_a_dry_run_leaves_the_live_version(shop):
    shop.train()
    assert shop.train(promote=False).version is None
    assert shop.train().version == 2


def test_bad_requests_name_their_cause(shop, tmp_path):
    with pytest.raises(dotori.DotoriError, match='no document has a field "brand"'):
        shop.train(group_by="brand")
    with pytest.raises(dotori.DotoriError, match="k: "):
        shop.train(k=0)
    versions = Versions(shop.folder, RECOMMENDER)
    with versions.changing(), pytest.raises(dotori.DotoriError, match="already"):
        shop.train()
    with (
        dotori.open(tmp_path / "empty") as empty,
        pytest.raises(dotori.DotoriError, match="Add doc"),
    ):
        empty.train()


def test_the_command_prints_the_table_and_rolls_back(shop, events_of, quick_cli):
    shop.track(events_of(60))
    printed = quick_cli("train", shop.folder, "-k", 5).stdout
    assert all(
        part in printed for part in ("nDCG@5", "item_knn", "serendipity", "Version 1 is live")
    )
    report = json.loads(quick_cli("train", shop.folder, "--json").stdout)
    assert report["version"] == 2 and report["validation"]["models"]["als"]["ndcg"] > 0
    undone = quick_cli("train", shop.folder, "--rollback").stdout
    assert undone == "Version 1 of the recommender is live again.\n"
    refused = quick_cli("train", shop.folder, "--rollback")
    assert refused.returncode == 1 and "no earlier version" in refused.stderr


def test_supplied_image_vectors_reach_the_content_model(collection):
    looks = {"a": [0.9, 0.1], "b": [-0.5, 0.5], "c": [0.8, 0.2], "d": [0.1, -0.9]}
    collection.add({"id": id, "look": look} for id, look in looks.items())
    collection.embed(image_vector_field="look")
    assert "content" not in collection.train().untrained
    assert ids(collection.recommend(history=["a"], strategy="content", limit=1)) == ["c"]


def test_a_long_log_is_validated_on_some_users_and_fitted_whole(shop, events_of, monkeypatch):
    monkeypatch.setattr(training, "MOST_VALIDATED_EVENTS", 640)
    shop.track(events_of(160, timed=False) + [{"item": "chess-1"}] * 20)
    read = partial(shop._parts.behaviour.events.arrays, shop.settings.events)
    sample = Log(read, 1_300, np.ones(161, bool)).sample(640)
    guests, *others = np.bincount(sample.users)
    assert set(others) == {0, 8} and 0 < guests < 20
    report = shop.train()
    assert (report.users, report.validation.users) == (160, others.count(8) // 2)
