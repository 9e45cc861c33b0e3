"""Filling a collection, and looking at its links and its users."""

import pytest
from playwright.sync_api import expect

from tests.pages.console.browsing import card, follow, press, row, show


def test_an_empty_collection_takes_a_file_and_tells_of_its_bad_row(console, tmp_path):
    path = tmp_path / "내 상품 & co.csv"
    path.write_bytes("id,name\n1,찻주전자\n2,Red,teapot\n3,파란 머그컵\n".encode("cp949"))
    page = console("upload", "overview")
    page.get_by_label("Choose a file").set_input_files(path)
    press(page, "Upload")
    expect(page.get_by_text("2 documents")).to_be_visible()
    card(page, "File report").locator("summary").click()
    expect(card(page, "File report").get_by_role("cell").first).to_contain_text("row 3")


def test_a_site_is_crawled_and_its_pages_are_drawn_by_their_pagerank(console, server, site):
    (folder := site.folder / "manual").mkdir()
    for name, links in {"index": ["a", "b", "lost"], "a": ["b"], "b": ["a"]}.items():
        anchors = "".join(f'<a href="{link}.html">to {link}</a>' for link in links)
        html = f"<title>Page {name}</title><p>All about {name}.</p>{anchors}"
        (folder / f"{name}.html").write_text(html)
    page = console("site", "overview")
    page.get_by_label("Address").fill(f"{site.url}/manual/")
    press(page, "Crawl")
    expect(page.get_by_text("3 documents")).to_be_visible()
    expect(card(page, "Crawl report")).to_contain_text("Broken links1")

    follow(page, "Link graph")
    expect(page.locator(".node")).to_have_count(3)
    areas = page.locator(".node").evaluate_all(
        "nodes => nodes.map((node) => node.querySelector('circle').r.baseVal.value ** 2)"
    )
    ranks = [
        each["pagerank"] for each in server.admin.get("/collections/site/graph").json()["pages"]
    ]
    assert sorted(area / sum(areas) for area in areas) == pytest.approx(sorted(ranks), rel=1e-3)
    row(page, "Page index").get_by_role("link").focus()
    expect(page.locator(".link.outgoing")).to_have_count(2)


def test_looking_at_a_user_shows_reasons_and_leaves_no_trace(console, desk):
    user = "kim/2?"
    desk.track([{"user": user, "item": "desk", "type": "purchase"}])
    desk.experiments.start("lists", surface="recommend", arms=["default", "newest"], salt="t")
    assert desk.experiments.arm_of("lists", user) == "default"
    page = console("desk #1", "users")
    follow(page, user)
    expect(card(page, "History")).to_contain_text("Bought")
    expect(card(page, "Recommended")).to_contain_text("Because they bought: Desk lamp")
    with page.expect_response("**/recommend"):
        page.get_by_label("Strategy").select_option("content")

    show(page, "desk #1", "experiments?name=lists")
    expect(page.get_by_text("Nobody has taken part yet")).to_be_visible()
    press(page, "Stop")
    press(page.get_by_role("dialog"), "Stop")
    expect(page.get_by_text("Ended")).to_be_visible()
    assert desk.export_user(user)["requests"] == []

    page.go_back()
    press(page, "Erase")
    press(page.get_by_role("dialog"), "Erase")
    expect(page.get_by_text("No user has done anything yet")).to_be_visible()
