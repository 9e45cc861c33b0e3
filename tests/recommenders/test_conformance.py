"""What every recommender must do."""

import numpy as np
import pytest

from dotori.index.segments.file import ArrayFile, write_file
from dotori.learn.packing import pack, unpack
from dotori.recommenders.models import MODELS

PERSONAL = sorted(MODELS.keys() - {"popular", "trending", "newest", "context"})
EVERYTHING = np.arange(61) > 0
KEYS = np.arange(1, 61)

every_model = pytest.mark.parametrize("name", MODELS)
personal_models = pytest.mark.parametrize("name", PERSONAL)


@pytest.fixture
def taste(taste_of):
    return taste_of([3, 8, 11], ratings=[5, 5, 5], context={"region": "Seoul"})


@every_model
def test_best_items_are_the_highest_scores_in_order(name, panel, taste):
    opinion = panel.models[name].consult(taste)
    best = opinion.best(EVERYTHING, 10)
    assert len(set(best)) == 10
    assert opinion.scores(best) == pytest.approx(np.sort(opinion.scores(KEYS))[::-1][:10], 1e-5)
    assert opinion.scores(best).min() > 0


@every_model
def test_the_filter_applies_before_the_cut(name, panel, taste):
    opinion = panel.models[name].consult(taste)
    worst = opinion.best(EVERYTHING, 1_000)[-1]
    assert opinion.best(np.arange(61) == worst, 1).tolist() == [worst]
    assert not len(opinion.best(np.zeros(61, bool), 5))


@every_model
def test_an_empty_or_unknown_history_is_no_error(name, panel, taste_of):
    for items in ([], [1_000]):
        opinion = panel.models[name].consult(taste_of(items))
        assert np.isfinite(opinion.scores(KEYS)).all()
        assert set(opinion.best(EVERYTHING, 5)) <= set(KEYS)


@every_model
def test_fitting_twice_gives_the_same_scores(name, world, panel, taste):
    again = MODELS[name].fit(world).consult(taste).scores(KEYS)
    assert again == pytest.approx(panel.models[name].consult(taste).scores(KEYS), abs=1e-6)


@every_model
def test_a_saved_model_scores_the_same(name, panel, taste, tmp_path):
    arrays = {}
    entry = write_file(tmp_path, "model", {"model": pack(panel.models[name], arrays)}, arrays)
    file = ArrayFile(tmp_path, entry)
    loaded = unpack(file.facts["model"], file).consult(taste)
    assert loaded.scores(KEYS) == pytest.approx(panel.models[name].consult(taste).scores(KEYS))


@every_model
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "log",
    [
        {"users": [], "items": []},
        {"users": [0], "items": [1], "ratings": [4], "times": [5], "baskets": [0]},
        {"users": [-1, -1], "items": [1, 2], "baskets": [0, 0]},
        {"users": [0, 0], "items": [1, 2], "weights": [-1, 0], "ratings": [1, 3]},
        {"users": [7, 7], "items": [1, 2], "weights": [1e-40, 1e3], "times": [1, np.nan]},
    ],
    ids=["empty", "one event", "guests", "no likes", "one user"],
)
def test_a_scant_log_gives_a_working_model_or_none(name, log, evidence_of, taste_of):
    model = MODELS[name].fit(evidence_of(size=4, **log))
    if model:
        scores = model.consult(taste_of([1], 4, ratings=[5])).scores(np.arange(4))
        assert np.isfinite(scores).all()
    else:
        assert name not in ("popular", "trending", "newest")


@personal_models
@pytest.mark.parametrize("club", range(3))
def test_a_history_never_seen_in_training_finds_its_club(name, club, panel, taste_of):
    history = 20 * club + np.array([2, 5, 13])
    allowed = EVERYTHING & ~np.isin(np.arange(61), history)
    best = panel.models[name].consult(taste_of(history, ratings=[5] * 3)).best(allowed, 5)
    assert ((best - 1) // 20).tolist() == [club] * 5


@personal_models
def test_a_low_rating_never_attracts(name, panel, taste_of):
    taste = taste_of([3, 25, 26, 27], weights=[1, -1, -1, -1], ratings=[5, 1, 1, 1])
    best = panel.models[name].consult(taste).best(EVERYTHING, 5)
    assert not ((best > 20) & (best <= 40)).any()


@pytest.mark.parametrize("name", sorted(set(PERSONAL) - {"funk_svd", "user_knn"}))
def test_the_shares_of_the_history_add_up_to_the_score(name, panel, taste_of):
    opinion = panel.models[name].consult(taste_of([3, 25, 44], weights=[1, 4, 2]))
    assert opinion.affinity(KEYS).sum(axis=0) == pytest.approx(opinion.scores(KEYS), abs=1e-4)


@personal_models
def test_the_item_credited_is_from_the_club_of_the_hit(name, panel, taste_of):
    opinion = panel.models[name].consult(taste_of([3, 25], ratings=[5, 5]))
    best = opinion.best(EVERYTHING, 8)
    assert opinion.affinity(best).argmax(axis=0).tolist() == ((best - 1) // 20).tolist()
