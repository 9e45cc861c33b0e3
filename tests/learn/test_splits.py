import numpy as np

from dotori.learn.splits import cases_of, time_splits, user_split
from dotori.recommenders import Interactions, Labels

USERS = np.arange(3_000) // 10


def items(sort=False):
    random = np.random.default_rng(0)
    histories = np.array([random.choice(30, 10, replace=False) for _ in range(300)])
    return (np.sort(histories) if sort else histories).ravel()


def test_every_window_lies_after_its_past_and_before_the_next_window():
    times = np.random.default_rng(0).integers(500, size=3_000)
    splits = time_splits(Interactions.of(USERS, items(), times=times))
    assert len(splits) == 4 and (splits[0].past | splits[0].future).all()
    for split in splits:
        assert times[split.past].max() < times[split.future].min()
    assert all(splits[0].past[split.future].all() for split in splits[1:])


def test_there_is_no_time_split_if_nobody_returns():
    assert time_splits(Interactions.of(USERS, items(), times=np.arange(3_000))) == []
    assert time_splits(Interactions.of(USERS, items())) == []


def test_an_undated_log_hides_each_users_last_item():
    split = user_split(Interactions.of(USERS, items()))
    assert split.method == "last_items"
    assert np.flatnonzero(split.future).tolist() == list(range(9, 3_000, 10))


def test_a_log_sorted_by_item_hides_random_items():
    split = user_split(Interactions.of(USERS, items(sort=True)))
    assert split.method == "random_items"
    assert set(np.flatnonzero(split.future) % 10) == set(range(10))


def test_all_events_of_a_hidden_item_are_hidden():
    assert user_split(Interactions.of([0, 0, 0], [5, 6, 5])).future.tolist() == [True, False, True]


def test_a_case_wants_what_was_liked_later_and_could_have_been_shown():
    viewed, bought, new, disliked = 1, 2, 3, 4
    past = Interactions.of([7, 7], [viewed, bought], decisive=[False, True])
    future = Interactions.of(
        [8, 7, 7, 7, 7],
        [new, viewed, bought, new, disliked],
        weights=[1, 1, 1, 1, -1],
        times=[1, 5, 4, 6, 7],
        contexts={"device": Labels(np.array([0, 0, 1, 0, 0]), ["desk", "phone"])},
    )
    (case,) = cases_of(past, future)
    assert case.wanted.tolist() == [viewed, new]
    assert case.visit.history.items.tolist() == [viewed, bought]
    assert (case.visit.context, case.visit.time) == ({"device": "phone"}, 4)
