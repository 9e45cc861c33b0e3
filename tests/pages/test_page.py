import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def shown_ids(page):
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")
    return page.locator("#hits .hit").evaluate_all("hits => hits.map(hit => hit.dataset.id)")


def found(shop, query="", **options):
    return [hit.id for hit in shop.search(query, **{"match": "all", "limit": 24, **options})]


def parameters(page):
    return parse_qs(urlsplit(page.url).query)


def box(page):
    return page.get_by_role("combobox", name=re.compile("^(Search|검색)$"))


def tick(page, label):
    page.locator("#facets").get_by_text(label, exact=True).click()


def test_results_follow_an_unfinished_word_and_survive_a_reload(visit, shop):
    page = visit()
    box(page).press_sequentially("umbre")
    page.wait_for_url("**q=umbre&*")
    assert shown_ids(page) == found(shop, "umbre", prefix=True) != []
    expect(page.locator("#hits h3 mark").first).to_contain_text("umbre")
    page.reload()
    assert shown_ids(page) == found(shop, "umbre", prefix=True)


def test_cards_show_pictures_and_prices(visit, shop):
    page = visit("shop/page?q=A-1234")
    card = page.locator("#hits .hit").first
    expect(card.locator(".price")).to_have_text(f"₩{shop.get('A-1234')['price']:,}")
    expect(card.locator("img")).not_to_have_js_property("naturalWidth", 0)


def test_hangul_is_searched_while_it_is_composed_and_is_never_disturbed(visit):
    page = visit(locale="ko")
    shown_ids(page)
    ime = page.context.new_cdp_session(page)

    def compose(text):
        ime.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})

    ime.send("Input.insertText", {"text": "노트"})
    for syllable in "ㅂ부북":
        compose(syllable)
        expect(page).to_have_title(re.compile(f"^노트{syllable} "))
        shown_ids(page)
        expect(page.locator("#hits h3").first).to_contain_text("노트북")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_be_visible()
    box(page).dispatch_event("keydown", {"key": "ArrowDown", "isComposing": True})
    assert box(page).get_attribute("aria-activedescendant") is None
    expect(box(page)).to_have_value("노트북")

    page.get_by_role("listbox").get_by_role("option").first.click()
    expect(box(page)).to_have_value(parameters(page)["q"][0])
    assert "prefix" not in parameters(page)


def test_a_late_reply_never_replaces_a_newer_one(visit, shop):
    page = visit()
    shown_ids(page)
    # The first reply arrives whole, and is then held, so that aborting its request is too late.
    page.evaluate("""() => {
        const json = Response.prototype.json;
        Response.prototype.json = async function () {
            const body = await json.call(this);
            if (body.hits && !window.release) await new Promise((go) => (window.release = go));
            return body;
        };
    }""")
    box(page).fill("tent")
    while not page.evaluate("Boolean(window.release)"):
        page.wait_for_timeout(20)
    expect(page.locator("#results")).to_have_attribute("aria-busy", "true")
    box(page).fill("kettle")
    page.wait_for_url("**q=kettle*")
    newer = shown_ids(page)
    page.evaluate("() => { release(); return new Promise(requestAnimationFrame); }")
    assert shown_ids(page) == newer == found(shop, "kettle", prefix=True)


def test_suggestions_are_chosen_by_keyboard(visit):
    page = visit()
    shown_ids(page)
    box(page).blur()
    page.keyboard.press("/")
    page.keyboard.insert_text("Hana lightw")
    first = page.get_by_role("listbox").get_by_role("option").first
    expect(first).to_contain_text(re.compile("hana air", re.IGNORECASE))
    text = first.inner_text()
    page.keyboard.press("ArrowDown")
    expect(box(page)).to_have_attribute("aria-activedescendant", first.get_attribute("id"))
    page.keyboard.press("Enter")
    expect(box(page)).to_have_value(text)
    expect(box(page)).to_have_attribute("aria-expanded", "false")
    assert parameters(page) == {"q": [text]}
    assert shown_ids(page)


def test_values_of_one_facet_combine_by_or_and_facets_by_and(visit, shop):
    page = visit("shop/page?q=laptop")
    tick(page, "Hana")
    shown_ids(page)
    duri = len(found(shop, "laptop", filter="brand_en = Duri"))
    expect(page.locator("#facets label", has_text="Duri").locator("small")).to_have_text(str(duri))
    tick(page, "Duri")
    brands = "brand_en IN [Hana, Duri]"
    assert shown_ids(page) == found(shop, "laptop", filter=brands)
    expect(page.get_by_role("checkbox", name="Duri")).to_be_focused()

    price = shop.get("A-1234")["price"]
    page.get_by_label("Max", exact=True).fill(str(price))
    page.keyboard.press("Enter")
    assert "A-1234" in shown_ids(page)
    assert shown_ids(page) == found(shop, "laptop", filter=f"{brands} AND price <= {price}")
    page.get_by_role("link", name="Clear filters").click()
    assert shown_ids(page) == found(shop, "laptop")


def test_back_and_forward_retrace_typing_sorting_and_paging(visit, shop):
    page = visit()
    for text in ("lap", "laptop"):
        box(page).fill(text)
        page.wait_for_url(f"**q={text}&*")
    page.get_by_label("Sort by").select_option("cheapest")
    cheapest = found(shop, "laptop", prefix=True, sort="price:asc", limit=48)
    assert shown_ids(page) == cheapest[:24]
    page.get_by_role("link", name="Next", exact=True).click()
    assert shown_ids(page) == cheapest[24:] != []

    page.go_back()
    assert shown_ids(page) == cheapest[:24]
    page.go_back()
    expect(page.get_by_label("Sort by")).to_have_value("")
    page.go_back()
    expect(box(page)).to_have_value("")
    page.go_forward()
    expect(box(page)).to_have_value("laptop")


def test_an_edited_address_falls_back_to_what_exists(visit, shop):
    page = visit("shop/page?q=laptop&page=99999999&sort=odd&f.price=1..x&f.nothing=1")
    assert shown_ids(page) == found(shop, "laptop", offset=24)
    assert parameters(page) == {"q": ["laptop"], "page": ["2"]}


def test_a_correction_is_announced_and_can_be_declined(visit):
    page = visit("shop/page?q=umbrela")
    expect(page.locator("#remarks")).to_contain_text("Showing results for umbrella.")
    page.get_by_role("link", name="Search instead for umbrela").click()
    expect(page.get_by_role("heading", name="No results for “umbrela”")).to_be_visible()


def test_dropped_words_are_named(visit, shop):
    page = visit("shop/page?q=tent+xylophone")
    expect(page.locator("#remarks s")).to_have_text("xylophone")
    assert shown_ids(page) == found(shop, "tent")


def test_a_failed_search_says_so_and_can_be_retried(visit, shop):
    page = visit()
    shown_ids(page)
    page.context.set_offline(True)
    box(page).fill("tent")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    assert shown_ids(page) == found(shop, "tent", prefix=True)


def test_the_page_and_its_documents_are_in_the_visitors_language(visit, shop):
    page = visit("shop/page?q=A-1234", locale="ko")
    expect(page.locator("#summary")).to_contain_text("검색 결과")
    expect(page.locator("#hits h3").first).to_have_text(shop.get("A-1234")["title"])
    page.get_by_role("link", name="English").click()
    expect(page.locator("#hits h3").first).to_have_text(shop.get("A-1234")["title_en"])


def test_a_dark_phone_fits_the_page_and_folds_the_facets(visit):
    page = visit("shop/page?q=laptop", color_scheme="dark", **PHONE)
    shown_ids(page)
    expect(page.locator("html")).to_have_css("background-color", "rgb(24, 22, 20)")
    expect(page.locator("#facets")).to_be_hidden()
    page.get_by_role("button", name="Filters").tap()
    expect(page.get_by_role("checkbox", name="Hana")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_click_is_recorded_and_shapes_the_recommendations(visit, shop):
    page = visit()
    expect(page.get_by_role("heading", name="Popular now")).to_be_visible()
    with page.expect_response("**/search") as searched:
        box(page).fill("tent")
    first = shown_ids(page)[0]
    with page.expect_response("**/events"):
        page.locator("#hits h3 a").first.click()
    request_id = searched.value.json()["request_id"]
    clicks = [event for event in shop.events() if event.get("request_id") == request_id]
    assert [(click["type"], click["item"]) for click in clicks] == [("click", first)]
    expect(page.get_by_role("region", name="Similar")).to_contain_text("tent")

    page.keyboard.press("Escape")
    expect(page.locator("#hits h3 a").first).to_be_focused()
    box(page).fill("")
    expect(page.get_by_role("heading", name="For you")).to_be_visible()
    expect(page.locator("#shelf")).to_contain_text("Because you viewed")
    page.get_by_role("button", name="Clear my history").click()
    expect(page.get_by_role("heading", name="Popular now")).to_be_visible()


def test_details_lead_to_linked_documents_and_back(visit):
    page = visit("shop/page?doc=returns")
    page.get_by_role("region", name="See also").get_by_text("When refunds arrive").click()
    expect(page.get_by_role("dialog")).to_have_accessible_name("When refunds arrive")
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_accessible_name("Returns and exchanges")


def test_a_documents_text_and_addresses_stay_inert(visit, server):
    text = server.admin.post("/collections/notes/search", json={"query": "needle"}).json()
    page = visit("notes/page?q=needle")
    title = page.locator("#hits h3")
    expect(title).to_have_text(text["hits"][0]["document"]["title"])
    assert title.locator("mark").all_inner_texts() == ["needle"]
    title.get_by_role("link").click()
    expect(page.get_by_role("dialog")).to_have_accessible_name(title.inner_text())
    assert page.locator("main img, dialog img, [href*='script:' i]").count() == 0


@pytest.mark.parametrize(("field", "each"), [("shelf", 2), ("Version", 6)])
def test_any_facet_value_filters_as_itself(visit, field, each):
    page = visit("notes/page")
    shown_ids(page)
    choices = page.get_by_role("group", name=field).get_by_role("checkbox").all()
    assert len(choices) * each == 12
    for number, choice in enumerate(choices, start=1):
        choice.check()
        expect(page.locator("#summary")).to_have_text(f"{number * each} results")


def test_a_private_page_opens_with_a_key(visit, server):
    key = server.create_key("private", public=True)["key"]
    page = visit("private/page")
    page.get_by_label("Key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not open")
    page.get_by_label("Key").fill(key)
    page.keyboard.press("Enter")
    assert shown_ids(page) == ["plan"]

    linked = visit(f"private/page#key={key}")
    assert shown_ids(linked) == ["plan"]
    assert key not in linked.url
    linked.reload()
    expect(linked).to_have_title("Board papers")
