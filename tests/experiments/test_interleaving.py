import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotori import DotoriError
from dotori.experiments.interleaving import team_draft

rankings = st.lists(st.sampled_from("abcdefgh"), unique=True)


@given(rankings, rankings, st.integers(0, 255), st.integers(0, 8), st.sets(st.sampled_from("abc")))
def test_a_draft_has_each_id_once_and_its_top_needs_only_the_tops(a, b, coins, depth, placed):
    def coin(round):
        return bool(coins >> round & 1)

    picks = team_draft(a, b, coin, placed)
    assert sorted(id for id, _ in picks) == sorted({*a, *b})
    assert team_draft(a[:depth], b[:depth], coin, placed)[:depth] == picks[:depth]


def test_teams_take_turns_after_what_they_agree_on():
    picks = team_draft("xabp", "xbcp", lambda round: round == 0, placed="p")
    assert picks == [("x", None), ("b", 1), ("a", 0), ("p", None), ("c", 1)]


def test_a_users_pages_fit_together(shop, arms):
    shop.experiments.start("e", arms=arms, interleave=True)
    whole = [hit.id for hit in shop.search("lamp", user="u", limit=24)]
    pages = [shop.search("lamp", user="u", limit=5, offset=start) for start in range(0, 24, 5)]
    assert [hit.id for page in pages for hit in page] == whole
    assert ({id[0] for id in whole[:2]}, len(set(whole)), pages[0].total) == ({"t", "b"}, 24, 24)


def test_a_pinned_item_keeps_its_place_and_a_sort_its_order(shop, arms):
    shop.configure({"rules": {"r": {"action": "pin", "ids": ["t9"], "positions": [4]}}})
    in_order = [hit.id for hit in shop.search("lamp", sort="title:desc")]
    shop.experiments.start("e", arms=arms, interleave=True)
    assert {shop.search("lamp", user=user).hits[3].id for user in range(10)} == {"t9"}
    assert [hit.id for hit in shop.search("lamp", user="u", sort="title:desc")] == in_order


def test_clicks_pick_the_better_arm(shop, arms, visit):
    shop.experiments.start("e", arms=arms, interleave=True, sequential=True)
    visit(40)
    assert shop.experiments.report("e").winner == "brands"


def test_random_clicks_favour_neither(shop, arms, visit, wait):
    shop.experiments.start("e", arms=arms, interleave=True, salt="s")
    chance = random.Random(0)
    visit(400, likes=lambda id: chance.random() < 0.5)
    wait(15)
    report = shop.experiments.report("e")
    assert report.winner is None
    assert report.metrics["click_share"].arms["brands"].value == pytest.approx(0.5, abs=0.06)


def test_only_clicks_can_judge_it(shop, arms):
    with pytest.raises(DotoriError, match="only clicks"):
        shop.experiments.start("e", arms=arms, interleave=True, metric="revenue")
