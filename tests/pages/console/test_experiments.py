"""The plans that the loop's test does not make."""

import pytest
from playwright.sync_api import expect

import dotori
from tests.pages.console.browsing import card, press, row
from tests.pages.console.conftest import LAMPS

BULBS_FIRST = '{"weights": {"title": 0.01}, "rules": {"up": {"action": "pin", "ids": "bulb"}}}'


@pytest.fixture(scope="module")
def lab(root, server):
    with dotori.open(root / "lab") as collection:
        collection.add(LAMPS)
        yield collection


def search_and_click(lab, users):
    """Everyone clicks on the bulb, if it is the first hit."""
    replies = [lab.search("lamp", user=user, limit=1) for user in range(users)]
    clicked = [reply for reply in replies if reply.hits[0].id == "bulb"]
    lab.track({"type": "click", "item": "bulb", "request_id": each.request_id} for each in clicked)


def plan_bulbs_first(console, name):
    page = console("lab", "experiments?plan=search")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Strategy").last.select_option("default")
    page.get_by_label("Changed settings").last.fill(BULBS_FIRST)
    return page


def test_a_fixed_test_is_planned_as_typed_and_shows_no_interval_before_its_end(console, lab):
    page = plan_bulbs_first(console, "fixed")
    page.get_by_role("radio", name="At the planned end").check()
    page.get_by_role("checkbox", name="Latency").check()
    page.get_by_label("Click rate today").fill("4")
    page.get_by_label("Least lift").fill("15")
    page.keyboard.press("Tab")
    expect(card(page, "How long it takes")).to_contain_text(
        f"{dotori.sample_size(0.04, 0.15).users:,}"
    )
    press(page, "Start")
    press(page, "Ramp")
    page.get_by_label("Share of users").fill("90")
    page.keyboard.press("Enter")
    expect(page.get_by_text("90% of users")).to_be_visible()
    plan = list(lab.experiments)[-1].plan
    assert (plan.sequential, plan.min_effect) == (False, 0.15)
    assert plan.guardrails == {"no_result_rate": 0, "latency": 0.5}

    search_and_click(lab, 80)
    lab.experiments.report("fixed")
    page.reload()
    expect(card(page, "Lift over control")).to_contain_text("No interval yet")
    expect(row(page, "Click rate")).to_contain_text("0% 100%")
    press(page, "Stop")
    expect(page.get_by_role("dialog")).to_contain_text("never have a verdict")
    press(page.get_by_role("dialog"), "Stop")
    expect(page.get_by_role("heading", name="Inconclusive")).to_be_visible()


def test_an_interleaving_finds_its_winner_and_shipping_changes_the_settings(console, lab):
    page = plan_bulbs_first(console, "mixed")
    page.get_by_role("radio", name="Interleaving").check()
    expect(page.get_by_label("Primary metric")).to_be_hidden()
    press(page, "Start")
    expect(page.get_by_text("Nobody has taken part yet")).to_be_visible()
    search_and_click(lab, 150)
    assert lab.experiments.report("mixed").winner == "candidate"
    page.reload()
    page.get_by_role("img", name="Share of clicks").press("ArrowLeft")
    expect(card(page, "Share of clicks").locator(".readout")).to_contain_text("candidate: 100%")
    press(page, "Ship the winner")
    press(page.get_by_role("dialog"), "Ship")
    expect(page.get_by_text("Shipped candidate")).to_be_visible()
    assert lab.settings.weights == {"title": 0.01}
