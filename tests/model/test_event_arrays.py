import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotori.model.event_arrays import EventArrays, RatingScale
from dotori.model.event_settings import DEFAULT_WEIGHTS, EventSettings
from dotori.model.events import TYPES


@pytest.mark.parametrize(
    ("counts", "scale"),
    [
        ({}, (1, 5)),
        ({1: 3}, (1, 5)),
        ({1: 3, 2: 1}, (1, 5)),
        ({0.5: 10, 5: 10}, (1, 5)),
        ({4: 1, 7: 1}, (1, 10)),
        ({0: 5, 1: 5}, (0, 1)),
        ({-1: 5, 1: 5}, (-1, 1)),
        ({35: 1, 80: 1}, (0, 100)),
        ({3: 500, 5: 500, 1_000: 1, -7: 1}, (1, 5)),
    ],
)
def test_the_scale_is_told_from_the_ratings(counts, scale):
    assert RatingScale.detected(counts) == scale


def arrays(events):
    users, items, types, numbers = zip(*events, strict=True)
    ratings = [n if type == "rate" else np.nan for type, n in zip(types, numbers, strict=True)]
    zeros = np.zeros(len(events), np.int32)
    return EventArrays(
        np.int32(users),
        np.int32(items),
        np.int8([TYPES.index(type) for type in types]),
        np.arange(len(events), dtype=float),
        zeros == 0,
        np.float32(ratings),
        np.float32(numbers),
        zeros,
        zeros,
        {},
        EventSettings().weight_by_type,
        RatingScale(1, 5),
    )


def obvious_weight(events, index):
    user, item, type, number = events[index]
    weight = (number - 3) / 2 if type == "rate" else DEFAULT_WEIGHTS[type]
    weight = -weight if type in ("dislike", "return") else weight
    if user == 0:
        return weight
    pair = [(i, t, n) for i, (*who, t, n) in enumerate(events) if who == [user, item]]
    opinions = [(i, t, n) for i, t, n in pair if t in ("rate", "dislike")]
    returned = sum(n for _, t, n in pair if t == "return")
    all_went_back = returned and returned >= sum(n for _, t, n in pair if t == "purchase")
    thinks_ill = opinions and (opinions[-1][1] == "dislike" or opinions[-1][2] < 3)
    if type in ("rate", "dislike") and index != opinions[-1][0]:
        return 0
    if type == "return" and not all_went_back:
        return 0
    return min(weight, 0) if all_went_back or thinks_ill else weight


EVENT = st.tuples(st.integers(0, 2), st.integers(1, 2), st.sampled_from(TYPES), st.integers(1, 5))


@given(st.lists(EVENT, min_size=1, max_size=12))
def test_weights_are_those_of_the_obvious_rules(events):
    expected = [obvious_weight(events, index) for index in range(len(events))]
    assert arrays(events).weights.tolist() == pytest.approx(expected)


def test_a_split_knows_nothing_of_a_later_return():
    events = arrays([(1, 1, "purchase", 1), (1, 1, "return", 1)])
    assert events.weights.tolist() == [0, -1]
    assert events.take(slice(1)).weights.tolist() == [1]
