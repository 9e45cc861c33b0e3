import math

import pytest

from dotori.insights import evidence


@pytest.fixture
def read(shop):
    return lambda **options: evidence(shop._parts.behaviour.requests, **options)


@pytest.fixture
def logged(shop):
    return lambda: list(shop._parts.behaviour.requests.read())


def test_a_search_is_logged_with_what_it_showed(shop, logged):
    results = shop.search("sofa", limit=1, offset=1, strategy="keyword", filter="id != ''")
    assert results.total == 2
    (shown,) = logged()
    assert (shown.id, shown.user, shown.strategy) == (results.request_id, None, "keyword")
    assert (shown.offset, shown.items, shown.simulated) == (1, [results.hits[0].id], False)
    assert shown.details.pop("milliseconds") > 0
    assert shown.details == {"total": 2, "filter": "id != ''"}


def test_browsing_counting_and_evaluating_leave_no_trace(shop, read):
    shop.search("")
    shop.search("sofa", limit=0)
    shop.search("sofa", user="u", log=False)
    shop.evaluate({"q": "sofa"}, {"q": ["4"]})
    assert read() == []
    assert not (shop.folder / "events.sqlite").exists()


def test_features_are_computed_by_the_log(shop, logged, read):
    shop.search("sofa", user="u")
    entry = logged()[0]._replace(id="other", user="v", features=lambda: b"\x00\xff")
    shop._parts.behaviour.requests.add(entry, shop.settings.events)
    assert {each.user: each.features for each in read()}["v"] == b"\x00\xff"


def test_a_users_export_names_the_features_of_each_hit(shop):
    first, second, *_ = shop.search("노트북", user="u").hits
    shop.search("노트북", user="u", offset=1, limit=1)
    whole, later = (each["features"] for each in shop.export_user("u")["requests"])
    assert whole[first.id]["coverage"] == 1
    assert whole[second.id].get("score", 0) == pytest.approx(math.log(second.score / first.score))
    assert list(later) == [second.id]


def test_events_join_whether_they_come_early_or_late(shop, read):
    results = shop.search("노트북")
    first, _, third = (hit.id for hit in results)
    about = {"request_id": results.request_id}
    shop.track([{"type": "click", "item": first, **about}, {"type": "click", "item": "6", **about}])
    assert read()[0].clicks == (0,)
    shop.track([{"type": "purchase", "item": third, **about}])
    assert (read()[0].clicks, read()[0].purchases) == ((0, 2), (2,))


@pytest.mark.parametrize("user", ["u", None])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ㄴ 노 놑 노트 노틉 노트부 노트북", ["노트북"]),
        ("s so sofs sof sofa", ["sofa"]),
        ("l la lam lamp lam la l s so sof sofa", ["lamp", "sofa"]),
    ],
)
def test_keystrokes_on_the_way_do_not_count(act, read, typed, meant, user):
    for query in typed.split():
        act(query, user, after=0.3, prefix=True)
    assert [each.query for each in read()] == meant


def test_a_keystroke_counts_if_it_was_clicked_or_left_standing(act, read):
    act("so", prefix=True, click=[1])
    act("sof", prefix=True)
    act("sofa", prefix=True, after=60)
    act("sofa")
    assert [each.query for each in read()] == ["so", "sof", "sofa"]


def test_one_persons_repeats_count_once(act, read):
    act("sofa")
    for query in ["sofa", "SOFA ", "sofa"]:
        act(query, click=[1, 1])
    act("sofa", click=[0], after=7_200)
    act("sofa", "v", click=[0])
    assert [(each.searcher, each.clicks) for each in read()] == [("u", (1,)), ("v", (0,))]


def test_the_user_who_clicks_is_known_even_if_the_search_named_nobody(shop, read):
    for _ in range(3):
        id = shop.search("lamp").request_id
        shop.track([{"type": "click", "item": "6", "user": "u", "request_id": id}])
    assert [each.searcher for each in read()] == ["u"]


def test_someone_who_searches_far_more_than_others_is_a_bot(act, read):
    for number in range(700):
        act(f"sofa {number}", None, visitor="script", after=2, typos=False)
    assert len(read()) == 700
    act("sofa", "v")
    act("sofa", "w")
    assert [each.searcher for each in read()] == ["v", "w"]


def test_a_sample_keeps_people_whole_and_every_exposure(shop, logged):
    shop.configure({"events": {"sample": 0.25}})
    for user in [*range(200)] * 2:
        shop.search("sofa", user=user)
    sampled = logged()
    assert 30 < len({each.user for each in sampled}) == len(sampled) / 2 < 70
    assert {each.details["weight"] for each in sampled} == {4}
    shop.experiments.start("test", arms={"a": {}, "b": {"settings": {"k1": 2}}})
    for user in range(20):
        shop.search("lamp", user=user)
    shop.search("lamp", user="unlogged", log=False)
    assert [each.details.get("weight") for each in logged() if each.query == "lamp"] == [None] * 20


def test_simulated_searches_can_be_told_apart(shop, act, read):
    act("sofa")
    shop.search("lamp")
    queries = [[each.query for each in read(simulated=mark)] for mark in (None, False, True)]
    assert queries == [["sofa", "lamp"], ["lamp"], ["sofa"]]


def test_the_time_of_a_first_page_is_known_before_and_after_it_is_written(shop, logged):
    log = shop._parts.behaviour.requests
    shop.search("sofa", user="u")
    shop.search("sofa", user="u", offset=1)
    assert log.last_asked("u", "sofa") == logged()[0].timestamp == log.last_asked("u", "sofa")
    assert log.last_asked("v", "sofa") is None
