import time
from collections import Counter

import pytest

import dotori
from dotori.insights import evidence

QUERIES = {"q": "acorn"}


@pytest.fixture
def shop(collection):
    collection.add({"id": number, "title": "acorn", "price": 5} for number in range(4))
    return collection


def logged(shop):
    return list(shop._parts.behaviour.requests.read())


def click_rates(shop, searches):
    clicks = Counter(event["item"] for event in shop.events() if event["type"] == "click")
    return [clicks[id] / searches for id in logged(shop)[0].items]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.1, 0.55 / 2, 0.1 / 3, 1 / 4]),
        ({"noise": 0, "position_bias": 0}, [0, 0.5, 0, 1]),
        ({"clicks": "position"}, [0.3, 0.3 / 2, 0.3 / 3, 0.3 / 4]),
    ],
)
def test_a_click_takes_a_look_and_a_hit_that_appeals(shop, options, expected):
    report = shop.simulate(QUERIES, {"q": {1: 1, 3: 2}}, searches=1_000, **options)
    assert click_rates(shop, 1_000) == pytest.approx(expected, abs=0.04)
    assert report.clicks == len(list(shop.events()))


def test_a_seed_plays_the_same_users_of_whom_some_are_heavy(shop):
    runs = [shop.simulate(QUERIES, {"q": [1]}, searches=300, seed=seed) for seed in (1, 1, 2)]
    users = [shown.user for shown in logged(shop)]
    assert runs[0] == runs[1] != runs[2]
    assert users[:300] == users[300:600]
    assert not set(users[:300]) & set(users[600:])
    counts = sorted(Counter(users[:300]).values())
    assert len(counts) == runs[0].users
    assert counts[-1] > 4 * counts[len(counts) // 2]


def test_only_relevant_hits_are_bought(shop):
    report = shop.simulate(QUERIES, {"q": [1]}, searches=200, conversion=0.5)
    bought = [(e["item"], e["value"]) for e in shop.events() if e["type"] == "purchase"]
    assert bought == [("1", 5)] * report.purchases
    assert 30 < report.purchases < 70


def test_simulated_traffic_is_marked_and_can_be_erased(shop):
    id = shop.search("acorn", user="u").request_id
    shop.track([{"type": "click", "item": "1", "request_id": id, "context": {"device": "tv"}}])
    report = shop.simulate(QUERIES, {"q": [1]}, searches=50, days=10)
    ages = [(time.time() - shown.timestamp) / 86_400 for shown in logged(shop) if shown.simulated]
    assert len(ages) == 50 and min(ages) < 2 and 8 < max(ages) < 10.01
    assert shop.erase_simulated() == {"events": report.clicks, "requests": 50}
    assert [(e.id, e.clicks) for e in evidence(shop._parts.behaviour.requests)] == [(id, (1,))]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no judgments to play from"),
        ({"judgments": "mine"}, 'no judgment set "mine"'),
        ({"queries": QUERIES}, "both queries and qrels"),
        ({"queries": QUERIES, "qrels": {"other": [1]}}, "No query has a judgment"),
        ({"queries": QUERIES, "qrels": {"q": ["elsewhere"]}}, "None of the judged documents"),
        ({"queries": QUERIES, "qrels": {"q": [1]}, "strategy": "bm26"}, "bm25"),
    ],
)
def test_a_simulation_that_cannot_work_says_why(shop, options, message):
    with pytest.raises(dotori.DotoriError, match=message):
        shop.simulate(**options)
    assert logged(shop) == []
