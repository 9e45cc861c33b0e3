"""Each model against its definition, on logs small enough to work out."""

from math import sqrt

import numpy as np
import pytest

from dotori.recommenders import Labels
from dotori.recommenders.models import MODELS, als, content, gf_cf

A, B, C, D = 1, 2, 3, 4
ITEMS = np.array([A, B, C, D])
# User 0 has A and B; user 1 has A, B and C; user 2 has B, C and D.
LOG = {"users": [0, 0, 1, 1, 1, 2, 2, 2], "items": [A, B, A, B, C, B, C, D]}
RATINGS = [5, 4, 4, 5, 4, 4, 5, 4]
DAY = 86_400


def scores(name, evidence, taste):
    return MODELS[name].fit(evidence).consult(taste).scores(np.arange(1, evidence.size))


def test_item_knn_adds_the_cosines_of_the_history(evidence_of, taste_of):
    ab, ac, bc, bd, cd = 2 / sqrt(6), 1 / 2, 2 / sqrt(6), 1 / sqrt(3), 1 / sqrt(2)
    found = scores("item_knn", evidence_of(**LOG), taste_of([A, B], 5))
    assert found == pytest.approx([ab, ab, ac + bc, bd])
    assert scores("item_knn", evidence_of(**LOG), taste_of([D], 5)) == pytest.approx([0, bd, cd, 0])


def test_item_knn_predicts_the_mean_rating_weighted_by_similarity(evidence_of, taste_of):
    model = MODELS["item_knn"].fit(evidence_of(**LOG, ratings=RATINGS))
    ac, bc = 1 / 2, 2 / sqrt(6)
    told = model.predict(taste_of([A, B], 5, ratings=[2, 5]), np.array([C, D]))
    assert told == pytest.approx([(2 * ac + 5 * bc) / (ac + bc), 5])
    assert np.isnan(model.predict(taste_of([A], 5, ratings=[2]), np.array([D])))


def test_user_knn_adds_the_cosines_of_the_users_who_have_an_item(evidence_of, taste_of):
    first, second, third = 1, 2 / sqrt(6), 1 / sqrt(6)
    found = scores("user_knn", evidence_of(**LOG), taste_of([A, B], 5))
    assert found == pytest.approx([first + second, first + second + third, second + third, third])


def test_user_knn_predicts_the_mean_rating_weighted_by_similarity(evidence_of, taste_of):
    model = MODELS["user_knn"].fit(evidence_of(**LOG, ratings=RATINGS))
    second, third = 2 / sqrt(6), 1 / sqrt(6)
    told = model.predict(taste_of([A, B], 5), np.array([C, D]))
    assert told == pytest.approx([(4 * second + 5 * third) / (second + third), 4])


def test_popular_counts_each_user_once_and_guests_too(evidence_of, taste_of):
    evidence = evidence_of([0, 0, 0, -1, -1, 1], [A, A, A, B, B, C], weights=[1] * 5 + [-1])
    assert scores("popular", evidence, taste_of([])).tolist() == [1, 2, 0]


def test_a_trend_halves_in_three_percent_of_the_span(evidence_of, taste_of):
    evidence = evidence_of([0, 1, 2], [A, B, C], times=np.array([0, 97, 100]) * DAY)
    assert scores("trending", evidence, taste_of([])) == pytest.approx([0, 0.5, 1], abs=1e-6)


def test_one_stray_date_does_not_decide_the_trend(evidence_of, taste_of):
    times = np.append(1.7e9 + np.arange(2_000) * 3_600, 4e9)
    evidence = evidence_of(np.arange(2_001), [A] * 1_500 + [B] * 500 + [C], times=times)
    assert np.argsort(-scores("trending", evidence, taste_of([])))[0] + 1 == B


def test_with_no_timestamps_trending_is_popular(evidence_of, taste_of):
    assert scores("trending", evidence_of(**LOG), taste_of([])).tolist() == [2, 3, 2, 1]


def test_newest_goes_by_date_and_then_by_order_of_adding(evidence_of, taste_of):
    evidence = evidence_of(**LOG, published=[np.nan, 9, 5, np.nan, np.nan])
    assert ITEMS[np.argsort(-scores("newest", evidence, taste_of([])))].tolist() == [A, B, D, C]


def test_next_prefers_what_came_after_the_latest_item(evidence_of, taste_of):
    evidence = evidence_of(np.arange(30) // 3, [A, B, C] * 10, size=5)
    before, _, after, _ = scores("next", evidence, taste_of([B], 5))
    assert after > before > 0


def test_together_learns_from_the_baskets_of_guests(evidence_of, taste_of):
    evidence = evidence_of([-1] * 6, [A, B, A, B, A, C], size=5, baskets=[0, 0, 1, 1, 2, 2])
    _, twice, once, never = scores("together", evidence, taste_of([A], 5))
    assert twice > once > never == 0


def test_content_is_the_cosine_of_tf_idf(evidence_of, taste_of):
    terms = np.array([[0, 0, 0], [1, 1, 0], [1, 0, 0], [1, 1, 0], [0, 0, 1]])
    common, rare = np.log(5 / 3), np.log(5 / 2)
    found = scores("content", evidence_of([], [], 5, terms), taste_of([A], 5))
    assert found == pytest.approx([1, common / np.hypot(common, rare), 1, 0])


def test_content_follows_vectors_where_documents_share_no_words(evidence_of, taste_of):
    random = np.random.default_rng(0)
    vectors = (
        np.repeat(random.normal(size=(10, 200)), 2, axis=0) + random.normal(size=(20, 200)) / 3
    )
    by_key = np.pad(vectors, ((1, 2), (0, 0))).astype(np.float32)
    evidence = evidence_of([], [], 23, vectors=[by_key.__getitem__])
    opinion = MODELS["content"].fit(evidence).consult(taste_of([7], 23))
    assert opinion.best(np.arange(23) != 7, 1).tolist() == [8]


def test_content_read_in_blocks_equals_the_plain_formula(evidence_of, monkeypatch):
    random = np.random.default_rng(0)
    counts = random.poisson(0.1, (30, 40)) * (np.arange(30) > 0)[:, None]
    vectors = random.normal(1, size=(30, 8)).astype(np.float32) * (np.arange(30) % 5 > 0)[:, None]
    monkeypatch.setattr(content, "ITEMS_AT_ONCE", 7)
    monkeypatch.setattr(content, "DIMENSIONS", 3)
    model = MODELS["content"].fit(evidence_of([], [], 30, counts, [vectors.__getitem__]))

    def unit(rows):
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)

    holders, present = (counts > 0).sum(axis=0), vectors.any(axis=1, keepdims=True)
    words = unit(np.log1p(counts) * np.log(30 / np.maximum(holders, 1)))[:, holders > 1]
    centred = (unit(vectors) - unit(vectors).sum(axis=0) / (present.sum() + 10)) * present
    both = np.hstack([words, unit(centred @ np.linalg.svd(centred)[2][:3].T)])
    keys = np.arange(30)
    assert model.likeness(keys, keys) == pytest.approx(both @ both.T / 2, abs=1e-4)


def test_context_lifts_what_a_region_prefers(panel, taste_of):
    opinion = panel.models["context"].consult(taste_of([], context={"region": "Jeju"}))
    assert opinion.best(np.ones(61, bool), 10).min() > 40


def test_a_context_that_makes_no_difference_is_not_learnt(evidence_of):
    random = np.random.default_rng(0)
    devices = Labels(random.integers(2, size=5_000, dtype=np.int32), ["phone", "desk"])
    items = random.integers(1, 50, 5_000)
    evidence = evidence_of(np.arange(5_000), items, contexts={"device": devices})
    assert MODELS["context"].fit(evidence) is None


def test_als_solves_the_weighted_least_squares_of_its_paper(panel, taste_of):
    model = panel.models["als"]
    y = model.factors.of_items(np.arange(61)).astype(float)
    liked = np.isin(np.arange(61), [3, 8]).astype(float)
    confidence = 1 + als.CONFIDENCE * liked
    penalty = model.gram - y.T @ y
    user = np.linalg.solve((y.T * confidence) @ y + penalty, y.T @ (confidence * liked))
    assert model.consult(taste_of([3, 8])).scores(np.arange(61)) == pytest.approx(
        y @ user, abs=1e-4
    )


def test_gf_cf_matches_its_dense_formula(world, taste_of, monkeypatch):
    monkeypatch.setattr(gf_cf, "MOST_FREQUENCIES", 3)
    r = world.likes.toarray()[:, 1:]
    roots = np.sqrt(r.sum(axis=0))
    normalised = r / np.sqrt(r.sum(axis=1))[:, None] / roots
    v = np.linalg.svd(normalised)[2][:3].T
    links = normalised.T @ normalised * (1 - np.eye(60))
    expected = (links + 0.3 * (v / roots[:, None]) @ (v.T * roots))[[2, 24]].sum(axis=0)
    assert scores("gf_cf", world, taste_of([3, 25])) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("scale", [1, 20])
def test_funk_svd_learns_tastes_that_biases_cannot_on_any_scale(scale, evidence_of, taste_of):
    random = np.random.default_rng(0)
    truth = (3 + random.normal(size=(201, 2)) @ random.normal(size=(2, 61)) / 2) * scale
    users, items = np.nonzero(random.random((200, 61)) < 0.5)
    model = MODELS["funk_svd"].fit(evidence_of(users, items, ratings=truth[users, items]))
    newcomer, hidden = taste_of(np.arange(30), ratings=truth[200, :30]), np.arange(30, 61)
    errors = model.predict(newcomer, hidden) - truth[200, hidden]
    assert np.sqrt(np.mean(errors**2)) < 0.5 * truth[200, hidden].std()
