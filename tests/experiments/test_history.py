from copy import deepcopy
from random import Random

import pytest

from dotori.experiments.history import _replayed
from dotori.experiments.metrics import tallies_of
from dotori.model.events import PURCHASE
from dotori.store.events.exposures import Deed, Exposure


def test_the_history_grows_towards_the_report(shop, arms, visit):
    plan = {"metric": "conversion", "guardrails": ["revenue"], "sequential": True, "salt": "s"}
    shop.experiments.start("e", arms=arms, **plan)
    assert shop.experiments.history("e") == []
    visit(96, value=5)

    moments, report = shop.experiments.history("e"), shop.experiments.report("e")

    assert [sum(moment.users.values()) for moment in moments] == list(range(4, 97, 4))
    assert moments[-1].metrics == {name: report.metrics[name] for name in ("conversion", "revenue")}
    # The purchases were made after the last search, so no earlier moment knows of them.
    assert moments[-2].metrics["conversion"].arms["brands"].value == 0


def test_the_history_withholds_what_a_fixed_test_withholds(shop, arms, visit):
    shop.experiments.start("e", arms=arms, salt="s")
    visit(48)
    outcomes = [each.metrics["click_rate"].arms["brands"] for each in shop.experiments.history("e")]
    assert outcomes[-1].value == 1
    assert [outcome.against_control for outcome in outcomes] == [None] * 24


@pytest.mark.parametrize("seed", range(20))
def test_each_moment_tallies_what_had_happened_by_then(seed):
    random = Random(seed)
    seen, done = (sorted(random.uniform(0, 9) for _ in range(30)) for _ in range(2))
    exposures = [Exposure(random.choice("abcdefgh"), t, 0, [], [], 1, "a", None) for t in seen]
    deeds = [
        Deed(random.choice("abcdefghi"), t, n % 4 == 0, PURCHASE, 1, None)
        for n, t in enumerate(done)
    ]
    pauses = set(random.sample(range(1, 30), 12))
    expected = [
        tallies_of(exposures[:n], [deed for deed in deeds if deed.timestamp <= seen[n - 1]])
        for n in sorted(pauses)
    ]
    found = [deepcopy(tallies) for _, tallies in _replayed(exposures, deeds, pauses)]
    assert found == [*expected, tallies_of(exposures, deeds)]
