import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import inf

import pytest

import dotori
from dotori.model.event_settings import EventSettings
from dotori.store.events import Shown, store

SETTINGS = EventSettings()


@pytest.fixture
def behaviour(collection):
    collection.add([{"id": "a"}, {"id": "b"}])
    return collection._parts.behaviour


def search_by(user, query, items=("a",), age=0):
    now = time.time()
    return Shown(f"{user} {query} {now}", now - age, user, "search", query, "", 0, None, items, {})


def test_arrays_are_in_order_of_time_and_then_of_arrival(collection, behaviour, monkeypatch):
    monkeypatch.setattr(store, "EVENTS_PER_READ", 2)
    times = [5, 3, 3, 9, 3]
    collection.track({"user": n, "item": "a", "timestamp": t} for n, t in enumerate(times))
    log, users = behaviour.events.arrays(SETTINGS), behaviour.events.users()
    assert [users[key] for key in log.users] == ["1", "2", "4", "0", "3"]
    assert log.times.tolist() == sorted(times)


def test_an_event_counts_from_when_its_item_is_added(collection, behaviour):
    collection.track([{"user": "u", "item": "late", "context": {"region": "Jeju"}}])
    assert len(behaviour.events.arrays(SETTINGS)) == 0
    collection.add([{"id": "late"}])
    log = behaviour.events.history("u", SETTINGS)
    assert log.items.tolist() == [3]
    assert log.context_values[log.contexts[0]] == {"region": "Jeju"}


def test_weights_and_the_scale_can_be_set(collection, behaviour):
    collection.track([{"item": "a", "type": "view"}, {"item": "b", "rating": 4}])
    assert behaviour.events.arrays(SETTINGS).weights.tolist() == pytest.approx([0.1, 0.5])
    settings = EventSettings(weights={"view": 2}, rating_scale=(0, 10))
    assert behaviour.events.arrays(settings).weights.tolist() == pytest.approx([2, -0.2])


def test_an_erased_user_leaves_no_trace_in_the_files(collection, behaviour):
    secrets = {"user": "minji-kim", "basket": "order-of-minji", "context": {"ip": "minji-home"}}
    collection.track([{"user": "other", "item": "a"}, {"item": "a", "rating": 90, **secrets}])
    shown = collection.recommend("minji-kim")
    exported = collection.export_user("minji-kim")
    assert exported["events"][0]["basket"] == "order-of-minji"
    assert [(r["id"], r["items"]) for r in exported["requests"]] == [(shown.request_id, ["b"])]

    key = behaviour.events.user_key("minji-kim")
    assert collection.erase_user("minji-kim") == {"events": 1, "requests": 1}
    assert [event["user"] for event in collection.events()] == ["other"]
    assert not any(b"minji" in path.read_bytes() for path in collection.folder.glob("events.*"))
    assert behaviour.events.arrays(SETTINGS).scale == (1, 5)
    collection.track([{"user": "next", "item": "a"}])
    assert behaviour.events.user_key("next") > key


def test_threads_that_retry_one_another_store_each_event_once(collection, behaviour):
    events = [{"user": n % 7, "item": "a", "timestamp": n} for n in range(100)]
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(collection.track, [events] * 8))
    assert sum(report.tracked for report in reports) == len(behaviour.events) == 100


def test_an_event_joins_the_request_that_showed_its_item(collection, behaviour):
    results = collection.recommend("u", context={"device": "mobile"})
    collection.recommend()
    collection.track([{"user": "u", "item": "b", "request_id": results.request_id}])
    (shown,) = behaviour.requests.read()
    assert (shown.user, shown.kind, shown.items) == ("u", "recommend", ["b", "a"])
    assert shown.details == {"context": {"device": "mobile"}}
    assert [event["request_id"] for event in collection.events("u")] == [shown.id]


def test_past_queries_count_distinct_users_who_found_something(behaviour):
    searches = [search_by(user, "tent") for user in "uuv"] + [search_by("u", "private")]
    searches += [search_by(user, "tnet", items=()) for user in "uv"]
    searches += [search_by(user, "old", age=100 * 86_400) for user in "uv"]
    for shown in [search_by("u", "\ud800"), *searches]:
        behaviour.requests.add(shown, SETTINGS)
    assert behaviour.requests.queries(least_users=2) == {"tent": 2}


def test_the_log_can_be_turned_off(collection, behaviour):
    collection.configure({"events": {"keep_requests_days": 0}})
    collection.recommend("u")
    assert collection.export_user("u")["requests"] == []


def test_a_script_that_never_closes_still_logs(collection, behaviour):
    script = f"import dotori; dotori.open({str(collection.folder)!r}).recommend('u')"
    subprocess.run([sys.executable, "-c", script], check=True)
    with dotori.open(collection.folder) as reopened:
        assert len(reopened.export_user("u")["requests"]) == 1


def test_the_end_of_a_history_goes_by_time_and_not_by_arrival(collection):
    collection.add({"id": number} for number in range(6))
    collection.track({"user": "u", "item": n, "timestamp": 1e9 - n} for n in range(6))
    collection.track([{"user": "other", "item": 0}])
    latest = partial(collection._parts.behaviour.events.latest, "u", collection.settings.events, 2)
    assert latest(inf).times.tolist() == [1e9 - 1, 1e9]
    assert latest(1e9 - 1).times.tolist() == [1e9 - 3, 1e9 - 2]
