"""A newcomer runs `dotori demo`, opens the link that it prints, and goes through the whole loop."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.console.browsing import card, follow, press, row
from tests.servers import Server

BROWSER = "Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0 Safari/537.36"
"""A headless browser names itself, and is left out of the log as any bot is."""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    offline = {"XDG_DATA_HOME": home, "HF_HOME": home, "HF_HUB_CACHE": home, "HF_HUB_OFFLINE": "1"}
    with Server(command="demo", admin_key=None, env=offline) as demo:
        printed = demo.wait_for(lambda: re.search(r"Console: +(\S+#key=(\S+))\n", demo.output))
        demo.link, demo.shop = printed[1], demo.client(printed[2], "shop")
        # The demo would train by itself. Here the newcomer's training is the first.
        for task in demo.shop.get("tasks").json()["tasks"]:
            if task["kind"] != "simulate":
                demo.shop.post(f"tasks/{task['id']}/cancel").raise_for_status()
        yield demo


def test_search_click_mend_train_experiment_and_ship(visit, server):
    page = visit(server.link, user_agent=BROWSER)
    expect(row(page, "Simulated traffic")).to_contain_text("Done")
    expect(card(page, "Searches").locator(".bar")).to_have_count(30)
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Search and click").click()
    shop = opened.value

    search_and_click(shop)
    server.wait_for(lambda: real_traffic(server)["click_rate"] == 0.5)
    accept_the_synonym(page)
    search(shop, "brolly")
    expect(shop.locator("#hits h3").first).to_contain_text("umbrella")
    shop.close()

    train(page)
    run_an_experiment(page)
    ship_the_winner(page)
    (experiment,) = server.shop.get("experiments").json()["experiments"]
    assert experiment["shipped"] == "v1"
    follow(page, "Playground")
    page.get_by_label("Query").fill("laptop")
    expect(card(page, "B · default")).to_contain_text("Learnt ranker")

    follow(page, "Models")
    press(card(page, "Search ranker"), "Roll back")
    press(page.get_by_role("dialog"), "Roll back")
    expect(card(page, "Search ranker")).to_have_count(0)
    assert server.shop.get("models").json()["ranker"] == []


def real_traffic(server):
    return server.shop.get("analytics", params={"traffic": "real"}).json()["totals"]


def search(shop, query):
    shop.get_by_role("combobox", name="Search").fill(query)
    shop.keyboard.press("Enter")


def search_and_click(shop):
    search(shop, "brolly")
    expect(shop.get_by_text("No results for “brolly”")).to_be_visible()
    search(shop, "umbrella")
    shop.locator("#hits h3 a", has_text="umbrella").first.click()
    shop.keyboard.press("Escape")


def accept_the_synonym(page):
    follow(page, "Failed queries")
    page.get_by_label("Traffic").select_option("real")
    failures = card(page, "Found nothing")
    expect(failures.locator("tbody tr")).to_have_text([re.compile("^brolly11")])
    press(row(card(page, "Proposed synonyms"), "brolly"), "Accept")
    expect(row(failures, "brolly")).to_contain_text("results now")
    expect(card(page, "Proposed synonyms")).not_to_contain_text("brolly")


def train(page):
    follow(page, "Models")
    expect(page.get_by_text("Nothing is trained yet")).to_be_visible()
    press(page, "Train now")
    expect(row(card(page, "Search ranker"), "v1")).to_contain_text("Live")
    recommenders = card(page, "Recommenders")
    contenders = recommenders.get_by_role("table").last.locator("tbody tr")
    expect(recommenders.locator(".chart .dot")).to_have_count(contenders.count())


def run_an_experiment(page):
    follow(card(page, "Search ranker"), "Test it")
    expect(card(page, "How long it takes")).to_contain_text("Users in each arm")
    press(page, "Start")
    expect(page.get_by_text("Nobody has taken part yet")).to_be_visible()
    # Users fall into arms by chance, so one crowd is not always enough.
    for _ in range(4):
        press(page, "Simulate traffic")
        press(page.get_by_role("dialog"), "Simulate traffic")
        expect(page.get_by_text("Done", exact=True)).to_have_count(0)
        expect(page.get_by_text("Done", exact=True)).to_be_visible()
        if page.get_by_role("heading", name="v1 wins").count():
            break
    assert page.get_by_role("heading", name="v1 wins").count()
    expect(card(page, "Lift over untrained").locator(".band").first).to_be_visible()
    expect(row(page, "No-result rate")).to_contain_text("Guardrail")


def ship_the_winner(page):
    press(page, "Ship the winner")
    press(page.get_by_role("dialog"), "Ship")
    expect(page.get_by_text("Shipped v1")).to_be_visible()
