"""What holds on every screen."""

import re

import pytest
from playwright.sync_api import expect

import dotori
from tests.pages.conftest import MARKUP
from tests.pages.console.browsing import press, show
from tests.servers import eventually

PHONE = {"viewport": {"width": 360, "height": 700}, "locale": "ko"}
UNNAMED = """() => [...document.querySelectorAll("input, select, textarea, button, a[href]")]
    .filter((control) => !(control.ariaLabel || control.labels?.length || control.textContent))
    .map((control) => control.outerHTML)"""


def screens_of(page):
    links = page.locator("nav a").evaluate_all("links => links.map((link) => link.hash)")
    assert len(links) == 13
    return [link.rpartition("/")[2] for link in links]


def test_only_the_admin_key_opens_it_and_signing_out_forgets_it(visit, server):
    page = visit(f"{server.url}/console#/notes/keys")
    actions = ["search", "read", "write", "manage"]
    for key in ("wrong", server.create_key("shop", actions=actions)["key"]):
        box = page.get_by_label("Admin key").element_handle()
        box.fill(key)
        box.press("Enter")
        box.wait_for_element_state("hidden")
        expect(page.get_by_role("alert")).to_have_text("That is not the admin key.")
    page.get_by_label("Admin key").fill(server.admin_key)
    press(page, "Open")
    expect(page).to_have_title("Keys · notes · Dotori")
    page.reload()
    press(page, "Sign out")
    page.reload()
    expect(page.get_by_label("Admin key")).to_be_focused()


@pytest.mark.parametrize(("collection", "device"), [("blank", {}), ("shop", PHONE)])
def test_every_screen_loads_fits_and_names_its_controls(console, server, collection, device):
    page = console(collection, "overview", **device)
    assert server.admin_key not in page.url
    more = ["playground?q=노트북", "users?user=simulated-1", "experiments?plan=search"]
    for screen in [*screens_of(page), *more]:
        show(page, collection, screen)
        assert page.locator(".failure").all_inner_texts() == [], screen
        assert bool(re.search("[가-힣]", page.inner_text("h1"))) == bool(device), screen
        assert not re.search(r"undefined|NaN|\[object", page.inner_text("main")), screen
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), screen
        assert page.evaluate(UNNAMED) == [], screen


def test_a_failure_says_why_and_can_be_tried_again(console):
    page = console("shop", "keys")
    page.context.set_offline(True)
    show(page, "shop", "synonyms")
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached.")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.get_by_text("rucksack")).to_be_visible()
    show(page, "shop", "experiments?name=none")
    expect(page.get_by_role("alert")).to_contain_text('There is no experiment "none".')


def test_the_other_language_opens_the_same_screen(console):
    page = console("shop", "playground")
    page.get_by_label("Query").fill("tent")
    page.wait_for_url("**q=tent*")
    page.get_by_role("link", name="한국어").press("Enter")
    expect(page.get_by_label("검색어", exact=True)).to_have_value("tent")


def test_peoples_text_stays_text(console, server, root):
    with dotori.open(root / "markup") as collection:
        page = {"title": MARKUP, "url": "javascript:document.title=1", "links": [MARKUP, "b"]}
        collection.add([page | {"id": MARKUP}, page | {"id": "b"}])
        rules = {MARKUP: {"action": "pin", "ids": [MARKUP], "query": "needle"}}
        collection.configure({"synonyms": [[MARKUP, "pin"]], "rules": rules})
        collection.track([{"user": MARKUP, "item": MARKUP, "type": "view"}])
        collection.search(MARKUP, match="all", user=MARKUP)
        eventually(lambda: collection.analytics().totals.searches)
    server.create_key("markup", name=MARKUP)
    server.admin.patch("/collections/markup/judgments/set", json={MARKUP: {MARKUP: 3}})

    page = console("markup", "users")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator(".items").first).to_contain_text(MARKUP)
    screens = ["overview", "playground?q=needle", "judgments", "failed", "synonyms", "rules"]
    for screen in [*screens, "links", "keys"]:
        show(page, "markup", screen)
        assert MARKUP in page.inner_text("main"), screen
        assert page.locator("main img, main a[href^=javascript]").count() == 0, screen


def test_the_keyboard_keeps_its_place(console):
    page = console("shop", "links")
    page.get_by_label("Pages", exact=True).press("ArrowDown")
    page.wait_for_url("**limit=120")
    expect(page.get_by_label("Pages", exact=True)).to_be_focused()
    page.get_by_role("link", name="Keys").press("Enter")
    expect(page.get_by_role("main")).to_be_focused()
    page.get_by_role("button", name="New key").press("Enter")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="New key")).to_be_focused()
