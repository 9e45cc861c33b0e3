"""Through `recommend`, whose list with no events is the catalogue from last added to first."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dotori
from dotori.model.settings import Settings
from dotori.query.scoping import parsed
from dotori.ranking.reranking import Reranker
from dotori.ranking.reranking.variety import Cap, varied_order

TODAY = datetime.now(UTC).date()


@pytest.fixture
def listed(collection):
    collection.add(
        {"id": n, "title": f"{'tent' if n < 5 else 'lamp'} no{n}", "seller": f"s{n // 10}", "n": n}
        for n in reversed(range(30))
    )

    def ids(settings, **options):
        collection.configure(settings)
        return [int(hit.id) for hit in collection.recommend(**options)]

    return ids


def rule(action, **parts):
    return {"rules": {action: {"action": action, **parts}}}


def test_pins_take_their_positions_in_the_order_given(listed):
    assert listed(rule("pin", ids=[20, "gone", 2]), limit=5) == [20, 2, 0, 1, 3]
    assert listed(rule("pin", ids=[20, 2], positions=[2, 4]), limit=5) == [0, 20, 1, 2, 3]
    assert listed({"rules": {"pin": None}}, limit=3) == [0, 1, 2]


def test_a_pin_yields_to_the_filter_and_to_a_purchase(listed, collection):
    assert 20 not in listed(rule("pin", ids=[20]), filter="n < 15")
    collection.track([{"user": "u", "item": 20}])
    assert 20 not in listed({}, user="u")


def test_sponsored_slots_are_labelled_and_hold_the_best_that_qualify(listed, collection):
    listed(rule("pin", ids=[20, 7], positions=[1, 2]))
    assert listed(rule("sponsor", filter="seller = 's2'", positions=[2, 5]), limit=5) == [
        0,
        20,
        7,
        1,
        21,
    ]
    labels = [(hit.sponsored, hit.reason) for hit in collection.recommend(limit=3).hits[1:]]
    assert labels == [(True, "Sponsored"), (False, "Pinned")]


def test_hidden_items_leave_the_list_and_its_total_even_if_pinned(listed, collection):
    listed(rule("pin", ids=[1]))
    assert listed(rule("hide", filter="n < 25")) == [25, 26, 27, 28, 29]
    assert collection.recommend().total == 5


def test_buried_items_come_last_of_all(listed):
    settings = rule("bury", ids=[0, 2]) | {"recommend": {"window": 5}}
    assert listed(settings, limit=30) == [1, *range(3, 30), 0, 2]


def test_a_boost_multiplies_the_score_and_reaches_past_the_window(listed):
    assert listed(rule("boost", ids=[5], factor=1.1), limit=5) == [0, 1, 2, 5, 3]
    settings = rule("boost", ids=[25], factor=10) | {"recommend": {"window": 5}}
    assert listed(settings, limit=30) == [25, *range(25), *range(26, 30)]


@pytest.mark.parametrize(
    ("start", "end", "acts"), [(-1, 0, True), (0, 1, True), (1, 2, False), (-3, -1, False)]
)
def test_a_rule_acts_from_its_first_day_through_its_last(listed, start, end, acts):
    days = {"start": str(TODAY + timedelta(start)), "end": TODAY + timedelta(end)}
    assert (listed(rule("pin", ids=[9], **days))[0] == 9) == acts


def test_a_cap_holds_in_each_ten_while_it_can(listed):
    ids = listed({"recommend": {"caps": {"seller": 4}}}, limit=30)
    assert ids[:10] == [0, 1, 2, 3, 10, 11, 12, 13, 20, 21]
    assert max(Counter(id // 10 for id in ids[10:20]).values()) == 4
    assert sorted(ids) == list(range(30))


def test_duplicates_give_way_to_everything_else(listed, collection):
    collection.update({"id": n, "title": "tent no0"} for n in (1, 2))
    assert listed({}, limit=30) == [0, *range(3, 30), 1, 2]
    assert listed({"recommend": {"distinct": []}}, limit=3) == [0, 1, 2]


def test_diversity_brings_in_what_is_unlike_the_hits_above(listed):
    assert listed({"recommend": {"diversity": 0.7}}, limit=2)[1] >= 5


def test_the_popularity_penalty_lifts_the_tail(listed, collection):
    collection.track({"user": user, "item": 29, "timestamp": 0} for user in range(9))
    collection.track([{"user": 0, "item": 28, "timestamp": 100 * 86_400}])
    collection.track({"user": user, "item": 27, "timestamp": 100 * 86_400} for user in range(2))
    collection.track({"user": user, "item": 27, "timestamp": 0} for user in range(2, 30))
    assert listed({}, limit=2) == [27, 28]
    assert listed({"recommend": {"popularity_penalty": 1}}, limit=2) == [28, 27]


def fires(typed="", filter=None, surface="search", **trigger):
    settings = Settings.of(rule("hide", ids=[1], **trigger) | {"recommend": {"distinct": []}})
    return Reranker(settings, surface, parsed).plan(typed, parsed(filter)) is not None


@pytest.mark.parametrize(
    ("phrase", "query", "match", "acts"),
    [
        ("laptop", "Cheap LAPTOPS", "contains", True),
        ("노트북", "가벼운 노트북을", "contains", True),
        ("cat", "category", "contains", False),
        ("gaming laptop", "laptop for gaming", "contains", False),
        ("laptop", "laptop bag", "exact", False),
        ("laptop", " Laptop ", "exact", True),
        ("?!", "anything", "contains", False),
    ],
)
def test_a_rule_for_a_query_goes_by_whole_words(phrase, query, match, acts):
    assert fires(query, query=phrase, match=match) == acts


def test_a_rule_can_be_for_one_category_page_or_one_surface():
    assert fires(filter="price < 5 AND kind = 'a'", when_filter="kind IN ['a', 'b']")
    assert not fires(filter="price < 5 OR kind = 'a'", when_filter="kind = 'a'")
    assert not fires(when_filter="kind = 'a'")
    assert not fires(surface="recommend", only="search")
    assert not fires(surface="recommend", query="tent")


def test_with_nothing_configured_a_search_has_no_plan():
    assert Reranker(Settings(), "search", parsed).plan("tent", None) is None


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({}, 'either "ids" or "filter"'),
        ({"ids": [1], "factor": 3}, "only boost"),
        ({"ids": [1], "start": "soon"}, "write a date"),
        ({"ids": [1], "start": "2025-02-01", "end": "2025-01-01"}, "must come after"),
        ({"filter": "price <"}, "rules.pin"),
    ],
)
def test_a_bad_rule_is_refused_and_not_stored(collection, parts, message):
    with pytest.raises(dotori.DotoriError, match=message):
        collection.configure(rule("pin", **parts))
    assert collection.settings.rules == {}


@given(st.integers(0, 10**6), st.sampled_from([0.0, 0.4, 1.0]))
def test_the_order_is_that_of_the_obvious_greedy_choice(seed, diversity):
    chance, size = np.random.default_rng(seed), 15
    scores = np.sort(chance.random(size))[::-1]
    likeness, groups = chance.random((size, size)), chance.integers(3, size=size)
    duplicates = chance.random(size) < 0.2
    order = []

    def merit(index):
        fits = sum(groups[other] == groups[index] for other in order[len(order) // 10 * 10 :]) < 2
        closest = max((likeness[other, index] for other in order), default=0)
        gain = (1 - diversity) * scores[index] / scores[0] - diversity * closest
        return not duplicates[index], fits, gain

    while len(order) < size:
        order.append(max((index for index in range(size) if index not in order), key=merit))
    found = varied_order(scores, size, duplicates, [Cap(groups, 2)], likeness, diversity)
    assert found.tolist() == order
