import numpy as np
import pytest

from dotori.learn.search.examination import examination
from dotori.learn.search.showings import Showings
from dotori.learn.search.tallies import clicks_of, features_at_the_time
from dotori.ranking.learned.clicks import click_features

CURVE = np.arange(1, 11) ** -0.8


def shown(queries, homes, chances, random):
    """`homes` and `chances` have a row for each search, and a column for each position."""
    count, depth = homes.shape
    clicked = random.random(homes.shape) < chances * CURVE[:depth]
    searches, positions = np.repeat(range(count), depth), np.tile(range(depth), count)
    keys = (3 * queries[:, None] + homes).ravel()
    return Showings(searches, queries[searches], keys, positions, homes.ravel(), clicked.ravel())


def test_repeated_queries_give_the_curve_though_the_best_hits_are_on_top():
    random = np.random.default_rng(0)
    attraction = np.where(random.random((200, 10)) < 0.6 / np.arange(1, 11), 0.9, 0.1)
    queries = random.integers(200, size=8_000)
    log = shown(queries, np.tile(range(10), (8_000, 1)), attraction[queries], random)
    rates = np.bincount(log.positions, log.clicked)
    assert np.abs(rates / rates[0] - CURVE).max() > 0.15
    assert np.allclose(examination(log), CURVE, atol=0.05)


def test_swaps_give_the_curve_where_no_query_is_repeated():
    random, homes = np.random.default_rng(0), np.tile(range(5), (20_000, 1))
    for row, upper in zip(homes, random.integers(4, size=len(homes)), strict=True):
        row[upper : upper + 2] = upper + 1, upper
    log = shown(np.arange(len(homes)), homes, 0.8 / (1 + homes), random)
    assert np.allclose(examination(log), CURVE[:5], atol=0.05)


@pytest.fixture
def log():
    random = np.random.default_rng(1)
    homes = np.array([random.permutation(6) for _ in range(40)])
    return shown(random.integers(4, size=40), homes, 0.8, random)


def slow_tallies(log, search, is_counted):
    tallies = np.zeros(4, np.float32)
    for row in np.flatnonzero((log.searches < search) & is_counted):
        page, position = log.clicked[log.searches == log.searches[row]], log.positions[row]
        wins = sum(~page[:position]) if page[position] else 0
        losses = 0 if page[position] else sum(page[position:])
        tallies += page[position], CURVE[position], wins, losses
    return tallies[:, None]


def test_click_features_count_earlier_searches_only_and_as_serving_does(log):
    features = features_at_the_time(log, CURVE, np.arange(len(log.keys)))
    for row in range(6, len(log.keys), 5):
        search, query, key = log.searches[row], log.queries[row], log.keys[row]
        of_pair = slow_tallies(log, search, (log.keys == key) & (log.queries == query))
        expected = click_features(of_pair, slow_tallies(log, search, log.keys == key))
        served = clicks_of(log.before(search), CURVE).features(query, np.array([key]))
        for name, (value,) in expected.items():
            assert [features[name][row], served[name][0]] == pytest.approx([value] * 2, abs=1e-5)


def test_no_feature_sees_the_click_that_it_predicts(log):
    rows = np.flatnonzero(log.searches == 20)
    flipped = log._replace(clicked=log.clicked ^ (log.searches >= 20))
    for name, values in features_at_the_time(log, CURVE, rows).items():
        assert np.array_equal(values, features_at_the_time(flipped, CURVE, rows)[name])
