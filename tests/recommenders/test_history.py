import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotori.recommenders import History, Interactions
from dotori.recommenders.clock import Clock

events = st.lists(
    st.tuples(
        st.integers(-1, 2),
        st.integers(1, 4),
        st.sampled_from([-1, 0, 0.25, 1]),
        st.booleans(),
        st.sampled_from([np.nan, 1, 2, 3]),
    ),
    min_size=1,
    max_size=25,
)


def merged_slowly(rows):
    totals, verdicts = {}, {}
    for user, item, weight, decisive, _ in sorted(rows, key=lambda row: np.nan_to_num(row[4])):
        totals[user, item] = totals.pop((user, item), 0) + max(weight, 0)
        if decisive:
            verdicts[user, item] = weight
    return [
        (*pair, totals[pair] ** 0.5 * (verdicts.get(pair, 1) > 0), pair in verdicts)
        for pair in sorted(totals, key=lambda pair: pair[0])
        if pair[0] >= 0
    ]


@given(events)
def test_events_merge_as_the_obvious_loop_merges_them(rows):
    pairs = Interactions.of(*zip(*rows, strict=True)).pairs()
    expected = np.array(merged_slowly(rows), float).reshape(-1, 4)
    assert np.column_stack(pairs[:4]) == pytest.approx(expected)


def test_looking_again_does_not_undo_a_dislike():
    history = History.of([1, 1, 1], weights=[1, -1, 0.1], decisive=[True, True, False])
    assert history.strengths.tolist() == [0]


def test_the_last_rating_stands_after_a_later_view():
    history = History.of([1, 1, 1], ratings=[2, 5, np.nan])
    assert history.ratings.tolist() == [5]


def test_merging_leaves_the_callers_arrays_alone():
    weights = np.array([4, 4], np.float32)
    History.of([1, 1], weights)
    assert weights.tolist() == [4, 4]


@pytest.mark.parametrize("start", [0, 1.7e9])
def test_positions_in_place_of_times_are_no_clock(start):
    rows = np.arange(500)
    assert not Clock.of(Interactions.of(rows // 5, rows % 7, times=start + rows % 5)).span
