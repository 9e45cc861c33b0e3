from collections import Counter

import pytest

from dotori.experiments.assignment import arm_of, lot
from dotori.model.experiments import Plan

USERS = [f"u{n}" for n in range(8_000)]


def plan(name, **options):
    return Plan.of({"name": name, "arms": ["a", "b"], "salt": "s", **options})


def test_a_users_lot_never_changes_between_processes_or_releases():
    assert lot(plan("one"), "arm", "민지") == 0.7597750244941643


def test_two_experiments_are_independent():
    one, two = plan("one"), plan("two")
    pairs = Counter((arm_of(one, user), arm_of(two, user)) for user in USERS)
    assert list(pairs.values()) == pytest.approx([2_000] * 4, abs=130)


def test_arms_get_their_weights():
    weighted = plan("one", arms={"a": {"weight": 9}, "b": {}})
    assert [arm_of(weighted, user) for user in USERS].count("b") == pytest.approx(800, abs=90)


def test_ramping_moves_users_out_and_back_but_never_between_arms(shop, arms):
    def assigned():
        return [shop.experiments.arm_of("e", user) for user in range(300)]

    shop.experiments.start("e", arms=arms, salt="s")
    before = assigned()
    shop.experiments.ramp("e", 0.2)
    fewer = assigned()
    assert fewer.count(None) == pytest.approx(240, abs=25)
    assert all(now in (None, then) for now, then in zip(fewer, before, strict=True))
    served = [shop.search("lamp", user=user).hits[0].id[0] for user in range(300)]
    assert served == ["b" if arm == "brands" else "t" for arm in fewer]
    assert sum(shop.experiments.report("e").users.values()) == 300 - fewer.count(None)
    shop.experiments.ramp("e", 1)
    assert assigned() == before
