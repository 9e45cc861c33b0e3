import time
from datetime import UTC, datetime

import numpy as np
import pytest

import dotori
from dotori.ingest.events import tracker

NOON = 1_700_000_000


def stored(collection, *names):
    return [tuple(event.get(name) for name in names) for event in collection.events()]


def test_an_event_comes_back_as_it_was_tracked(collection):
    event = {
        "item": "007",
        "user": "김",
        "type": "cart",
        "timestamp": NOON + 0.25,
        "quantity": 2,
        "value": 19.5,
        "duration": 3,
        "basket": "b1",
        "context": {"region": "서울", "app": {"version": 3}},
        "request_id": "r1",
        "id": "e1",
    }
    assert collection.track([event]).tracked == 1
    assert list(collection.events()) == [event]


def test_the_type_follows_from_the_rating_and_the_quantity(collection):
    collection.track([{"item": 1}, {"item": 2, "rating": 0}, {"item": 3.0, "quantity": -2}])
    assert stored(collection, "item", "type", "quantity") == [
        ("1", "purchase", None),
        ("2", "rate", None),
        ("3", "return", 2),
    ]


@pytest.mark.parametrize(
    "timestamp",
    [
        NOON,
        str(NOON),
        NOON * 1_000,
        np.int64(NOON * 10**9),
        "2023-11-14T22:13:20Z",
        "2023-11-15 07:13:20+09:00",
        datetime.fromtimestamp(NOON, UTC),
    ],
)
def test_every_spelling_of_a_time_is_that_time(collection, timestamp):
    collection.track([{"item": "a", "timestamp": timestamp}])
    assert stored(collection, "timestamp") == [(NOON,)]


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"user": "u"}, "the item is missing"),
        ({"item": "a", "usr": "u"}, 'Did you mean "user"'),
        ({"item": "a", "type": "clik"}, 'Did you mean "click"'),
        ({"item": "a", "type": ["view"]}, "the type is unknown"),
        ({"item": "a", "type": "rate"}, "the rating is missing"),
        ({"item": "a", "rating": "good"}, "the rating is not a number"),
        ({"item": "a", "value": float("inf")}, "the value is too large"),
        ({"item": "a", "timestamp": "yesterday"}, "the timestamp is not a time"),
        ({"item": "a", "timestamp": "9999-01-01"}, "over a year ahead"),
        ({"item": "a", "context": "Seoul"}, "the context is not a JSON object"),
        ({"item": "a", "context": {"note": "x" * 3_000}}, "the context is larger"),
        ({"item": "a", "user": "\ud800"}, "the user is not an id"),
        ({"item": ["a"]}, "the item is not an id"),
        ("a", "an event is a JSON object"),
    ],
)
def test_a_bad_event_is_named_and_costs_only_itself(collection, event, message):
    with pytest.raises(dotori.DotoriError, match=f"event 2: .*{message}"):
        collection.track([{"item": "first"}, event, {"item": "last"}])
    assert stored(collection, "item") == [("first",), ("last",)]


def test_one_event_is_not_taken_for_a_list(collection):
    with pytest.raises(dotori.DotoriError, match="Pass a list of events"):
        collection.track({"item": "a"})


def test_a_retried_call_counts_nothing_twice(collection):
    events = [
        {"user": "u", "item": "a"},
        {"user": "u", "item": "b", "timestamp": NOON},
        {"item": "c", "type": "click", "request_id": "r"},
        {"item": "d", "id": "e1"},
    ]
    collection.track(events)
    report = collection.track([*events[::-1], {"user": "v", "item": "a"}])
    assert (report.tracked, report.duplicates) == (1, 4)


def test_an_id_outweighs_a_timestamp_that_a_retry_set_anew(collection):
    collection.track({"user": "u", "item": "a", "id": 1, "timestamp": NOON + n} for n in range(3))
    assert stored(collection, "timestamp") == [(NOON,)]


def test_identical_lines_of_an_order_are_kept_but_an_echo_is_not(collection, monkeypatch):
    monkeypatch.setattr(tracker, "BATCH_EVENTS", 2)
    line = {"user": "u", "item": "a", "timestamp": NOON, "basket": "b"}
    echo = {"user": "u", "item": "b", "timestamp": NOON}
    assert collection.track([line, echo, line, line, echo]).tracked == 4
    assert collection.track([echo, line, line, line, line]).tracked == 1


def test_guests_who_do_the_same_thing_each_count(collection):
    for _ in range(3):
        collection.track([{"item": "a", "type": "view"}])
    assert len(stored(collection)) == 3


def test_the_same_purchase_a_day_later_is_another(collection, monkeypatch):
    for now in (NOON, NOON + 60, NOON + 86_400):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        collection.track([{"user": "u", "item": "milk"}])
    assert stored(collection, "timestamp") == [(NOON,), (NOON + 86_400,)]


def test_going_back_to_an_earlier_rating_is_no_retry(collection):
    for rating in (5, 1, 5, 5):
        collection.track([{"user": "u", "item": "a", "rating": rating}])
    assert stored(collection, "rating") == [(5,), (1,), (5,)]


def test_a_large_call_with_no_timestamps_is_given_none(collection):
    collection.track({"user": n, "item": "a"} for n in range(tracker.MAX_LIVE_EVENTS + 1))
    assert set(stored(collection, "timestamp")) == {(None,)}


def test_what_a_failing_source_gave_is_kept(collection):
    def source():
        yield {"item": "a"}
        raise ConnectionError

    with pytest.raises(ConnectionError):
        collection.track(source())
    assert stored(collection, "item") == [("a",)]


def test_old_events_expire(collection):
    old, recent = time.time() - 40 * 86_400, time.time() - 86_400
    collection.track({"user": t, "item": "a", "timestamp": t} for t in (int(old), int(recent)))
    collection.configure({"events": {"keep_days": 30}})
    report = collection.track([{"item": "b", "timestamp": old}])
    assert (report.tracked, report.expired) == (0, 1)
    assert stored(collection, "timestamp") == [(int(recent),)]
