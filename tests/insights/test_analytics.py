import time
from dataclasses import asdict
from datetime import datetime, timedelta, timezone

import pytest

import dotori
from dotori.insights import analytics


def queries(figures):
    return [(each.query, each.searches) for each in figures]


def test_the_figures_of_a_worked_example(shop, act):
    act("Sofa", "u", click=[0, 1], buy=[1])
    act("sofa ", "v", click=[1])
    act("sofa", None)
    act("lamp", "v")
    act("zeppelin", None)
    report = shop.analytics()
    totals = asdict(report.totals)
    assert 0 < totals.pop("latency_p50") <= totals.pop("latency_p95")
    assert totals == {
        "searches": 5,
        "searchers": 2,
        "no_result_rate": 1 / 5,
        "click_rate": 2 / 5,
        "click_position": 5 / 3,
        "conversion_rate": 1 / 5,
    }
    assert queries(report.top_queries) == [("sofa", 3), ("zeppelin", 1), ("lamp", 1)]
    assert (queries(report.no_results), queries(report.no_clicks)) == (
        [("zeppelin", 1)],
        [("lamp", 1)],
    )
    assert (report.positions, report.simulated) == ([1, 2], 5)
    assert shop.analytics(traffic="real").totals.searches == 0


def test_an_empty_log_has_every_interval_and_no_rates(shop):
    report = shop.analytics(days=3)
    assert [(each.searches, each.click_rate) for each in report.series] == [(0, None)] * 3


def test_days_start_at_midnight_in_the_time_zone(shop):
    today = datetime.now(timezone(timedelta(hours=9))).replace(hour=0, minute=0, second=0)
    midnight = int(today.timestamp()) - 86_400
    for moment in (midnight - 86_401, midnight - 1, midnight, midnight + 3_600):
        shop.search("sofa", simulated_at=moment)
    days, hours = (
        shop.analytics(days=3, interval=interval, timezone="Asia/Seoul").series
        for interval in ("day", "hour")
    )
    assert [each.searches for each in days] == [1, 2, 0]
    assert days[2].start == today.isoformat(timespec="seconds")
    assert [each.searches for each in hours[22:27]] == [0, 1, 1, 1, 0]


def test_typing_and_paging_are_one_search(shop, act):
    for query in ("s", "so", "sof", "sofa"):
        act(query, prefix=True, limit=1, after=0.2)
    act("sofa", prefix=True, limit=1, offset=1, click=[0])
    report = shop.analytics()
    assert (queries(report.top_queries), report.positions) == ([("sofa", 1)], [0, 1])


def test_a_purchase_that_names_no_request_counts_for_the_last_click_on_its_item(shop, act):
    act("lamp", click=[0])
    act("desk", click=[0])
    act("sofa", click=[0])
    act("lamp", "v", click=[0])
    shop.track([{"user": "u", "item": "6", "timestamp": time.time() - 3_600}])
    shop.track([{"user": "v", "item": "6", "timestamp": time.time() + 3_600}])
    rates = {each.query: each.conversion_rate for each in shop.analytics().top_queries}
    assert rates == {"lamp": 0, "desk": 1, "sofa": 0}


def test_a_query_that_finds_something_again_is_no_longer_listed(shop, act):
    act("zeppelin")
    shop.add([{"id": "z", "title": "zeppelin"}])
    act("zeppelin")
    assert shop.analytics().no_results == []


def test_counts_from_a_sample_are_scaled_up(shop, monkeypatch):
    shop.configure({"events": {"sample": 0.5}})
    for visitor in [*range(500)] * 2:
        shop.search("sofa", visitor=visitor)
    whole = shop.analytics()
    monkeypatch.setattr(analytics, "MOST_REQUESTS", 250)
    part = shop.analytics()
    assert (whole.sample, part.sample) == (1, pytest.approx(0.5, abs=0.05))
    for totals in (whole.totals, part.totals):
        assert totals.searches == pytest.approx(1_000, rel=0.15)
        assert totals.searches == pytest.approx(2 * totals.searchers, abs=1)


@pytest.mark.parametrize("zone", ["Seoul", "", "Asia", "../Asia/Seoul"])
def test_an_unknown_time_zone_is_named(shop, zone):
    with pytest.raises(dotori.DotoriError, match="is no time zone"):
        shop.analytics(timezone=zone)
