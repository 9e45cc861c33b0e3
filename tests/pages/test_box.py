import re
from uuid import uuid4

import pytest
from playwright.sync_api import expect


@pytest.fixture
def embed(visit, site, server):
    """A page of another site, with rude styles and a shortcut of its own, and the one tag."""

    def open_page(attributes, lang="en"):
        # A file that is rewritten within a second would count as not modified.
        name = f"{uuid4()}.html"
        (site.folder / name).write_text(f"""<!doctype html><html lang="{lang}">
            <style>input, a {{ display: none !important }}</style>
            <body onkeydown="document.title = 'shortcut'"><h1>A site</h1>
            <script type="module" src="{server.url}/assets/box.js" {attributes}></script>""")
        return visit(f"{site.url}/{name}")

    return open_page


def test_one_tag_searches_from_another_site_and_leads_to_the_page(embed):
    page = embed('data-collection="shop"', lang="ko")
    page.get_by_role("combobox", name="검색").press_sequentially("텐트")
    expect(page.locator("a.hit mark").first).to_have_text("텐트")
    expect(page.locator("a.hit img").first).not_to_have_js_property("naturalWidth", 0)
    assert page.title() != "shortcut"
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page).to_have_title("텐트 – 도토리 상점")


@pytest.mark.parametrize(("query", "button"), [("kettle", "left"), ("umbrella", "middle")])
def test_what_is_typed_and_clicked_counts_as_one_search(embed, server, query, button):
    page = embed('data-collection="shop"')
    page.get_by_role("combobox").press_sequentially(f"{query} {button}", delay=30)
    expect(page.locator("a.all")).to_have_attribute("href", re.compile(button))
    page.locator("a.hit").nth(1).click(button=button)

    def clicked():
        report = server.admin.get("/collections/shop/analytics?limit=1000").json()
        ours = [each for each in report["top_queries"] if each["query"].startswith(query)]
        return any(each["click_rate"] for each in ours) and ours

    (search,) = server.wait_for(clicked)
    assert (search["query"], search["click_position"]) == (f"{query} {button}", 2)


def test_a_hit_links_to_its_address_unless_that_is_a_script(embed):
    page = embed('data-collection="notes"')
    page.get_by_role("combobox").fill('"Note 3"')
    expect(page.locator("a.hit")).to_have_attribute("href", "https://example.com/notes/3")
    page.get_by_role("combobox").fill("needle")
    expect(page.locator("a.hit")).to_have_attribute("href", re.compile(r"/notes/page\?.*doc="))
    assert page.locator("img").count() == 0


def test_a_private_collection_needs_a_key_which_the_page_inherits(embed, server):
    page = embed('data-collection="private"')
    page.get_by_role("combobox").fill("plan")
    expect(page.get_by_role("status")).to_contain_text("needs a key")

    key = server.create_key("private", public=True)["key"]
    page = embed(f'data-collection="private" data-key="{key}"')
    page.get_by_role("combobox").fill("plan")
    page.locator("a.hit").click()
    expect(page.get_by_role("dialog")).to_have_accessible_name("The secret plan")
