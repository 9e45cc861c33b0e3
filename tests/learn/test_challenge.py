"""A new recommender against the live one."""

import shutil
from random import Random

import pytest

import dotori


@pytest.fixture
def live(trained, tmp_path):
    with dotori.open(shutil.copytree(trained[0].folder, tmp_path / "copy")) as collection:
        yield collection


def returns(shop, count):
    """Some users come back for the first item of their club that they lack."""
    for user in range(count):
        owned = [event["item"] for event in shop.events(f"u{user}")]
        club = owned[0].partition("-")[0]
        item = next(id for n in range(40) if (id := f"{club}-{n}") not in owned)
        yield {"user": f"u{user}", "item": item, "timestamp": 1_709_000_000 + user}


def test_only_events_that_the_live_version_has_not_seen_are_compared_on(live):
    live.track(list(returns(live, 80)))
    report = live.train()
    assert (report.version, report.comparison.users) == (2, 40)
    assert report.comparison.live > 0.3 < report.comparison.new
    assert live.models().recommender[0].report.comparison == report.comparison


def test_a_recommender_that_bots_misled_is_promoted_only_by_force(live):
    random = Random(0)
    duds = [f"{club}-{n}" for club in ("camping", "cooking", "chess", "cycling") for n in (38, 39)]
    live.track(
        {"user": f"bot{bot}", "item": item, "timestamp": 1_710_000_000 + random.randrange(10**7)}
        for bot in range(100)
        for item in random.sample(duds, 6)
    )
    live.track(list(returns(live, 240)))
    report = live.train()
    assert report.version is None and "The live recommender stays" in report.notes[-1]
    assert report.comparison.new < report.comparison.live
    forced = live.train(force=True)
    assert (forced.version, forced.comparison) == (2, None)


def test_force_needs_promotion(shop):
    with pytest.raises(dotori.DotoriError, match="leave promote on"):
        shop.train(force=True, promote=False)
