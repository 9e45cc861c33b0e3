"""The unmodified instantsearch.js, on another site, in Chromium."""

import base64
import hashlib
import re
import shutil
import subprocess
import tarfile
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.docs.examples import examples_of
from tests.pages.conftest import AWKWARD_VALUES, MARKUP
from tests.servers import eventually, token_for

VERSION = "4.123.1"
SHA512 = "+Bgjd15AmF/EcX8XM2RDZJoOP76jEDfbV3ajcJdT+1B9pEIiUdGTCstFO7jCr5X1xbrivAtYvt8HTnrp5kDOAg=="
BUNDLE = "instantsearch.production.min.js"

AS_INSTANTSEARCH = {"match": "all", "prefix": True, "limit": 5, "log": False}


@pytest.fixture(scope="module")
def bundle(request):
    """npm fetches it once, into pytest's cache."""
    folder = request.config.cache.mkdir("npm")
    if not (archive := folder / f"instantsearch.js-{VERSION}.tgz").exists():
        if not (npm := shutil.which("npm")):
            pytest.skip("These need npm on PATH. On Debian: apt-get install npm")
        subprocess.run([npm, "pack", f"instantsearch.js@{VERSION}"], cwd=folder, check=True)
    assert base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode() == SHA512
    with tarfile.open(archive) as package:
        return package.extractfile(f"package/dist/{BUNDLE}").read()


@pytest.fixture
def widgets(bundle, site, server, visit):
    """Open the page of widgets. A request to any other host fails the test."""
    (site.folder / BUNDLE).write_bytes(bundle)
    shutil.copy(Path(__file__).with_name("instantsearch.html"), site.folder)
    pages, strays = [], []

    def refuse(route):
        strays.append(route.request.url)
        route.abort()

    def open_page(index="shop", facet="brand", **others):
        given = urlencode({"server": server.url, "index": index, "facet": facet, **others})
        pages.append(page := visit(f"{server.url}/assets/acorn.svg"))
        page.route(lambda url: not url.startswith((site.url, server.url)), refuse)
        page.goto(f"{site.url}/instantsearch.html?{given}")
        expect(page.locator("#hits h2")).to_have_count(5)
        return page

    yield open_page
    for page in pages:
        page.unroute_all()
    assert strays == []


def shows(page, results):
    expect(page.locator("#stats")).to_have_text(str(results.total))
    expect(page.locator("#hits h2")).to_have_text([hit.document["title"] for hit in results])
    ids = page.locator("#hits h2").evaluate_all("hits => hits.map((hit) => hit.dataset.id)")
    assert ids == [hit.id for hit in results] != []


def choice(page, value):
    return page.locator("#choices li").filter(has=page.get_by_text(value, exact=True))


def test_the_widgets_search_refine_sort_and_page(widgets, shop):
    page = widgets()
    asked = {"query": "노트", **AS_INSTANTSEARCH}
    page.fill("#box input", "노트")
    shows(page, everything := shop.search(**asked, facets=["brand", "price"]))
    expect(page.locator("#hits h2 mark").first).to_contain_text("노트")
    expect(page.locator("#range input").first).to_have_attribute(
        "placeholder", str(min(everything.facets["price"]))
    )

    first, second, third = list(everything.facets["brand"])[:3]
    choice(page, first).locator("input").click()
    shows(page, shop.search(**asked, filter=f"brand = '{first}'"))
    # The other values stay on offer, with the counts that choosing them would add.
    others = str(everything.facets["brand"][third])
    expect(choice(page, third).locator(".ais-RefinementList-count")).to_have_text(others)
    choice(page, second).locator("input").click()
    asked["filter"] = f"brand IN ['{first}', '{second}']"
    shows(page, shop.search(**asked))

    page.locator("#range input").first.fill("600000")
    page.locator("#range button").click()
    asked["filter"] += " AND price >= 600000"
    shows(page, shop.search(**asked))
    page.select_option("#sort select", label="Cheapest")
    shows(page, shop.search(**asked, sort="price:asc"))
    page.locator("#pages").get_by_text("2", exact=True).click()
    shows(page, shop.search(**asked, sort="price:asc", offset=5))


def test_any_value_can_be_chosen_and_text_stays_text(widgets):
    page = widgets("notes", 'the "shelf"', other="shop")
    expect(page.locator("#others h2").first).to_contain_text("노트북")
    page.fill("#box input", "needle")
    # The widget itself takes a document's <mark> for one of its own.
    expect(page.locator("#hits h2")).to_have_text([re.sub("</?mark>", "", MARKUP)])
    expect(page.locator("#hits mark").last).to_have_text("needle")
    expect(page.locator("#hits img, #others h2")).to_have_count(0)

    page.fill("#box input", "")
    for count, value in enumerate(AWKWARD_VALUES, start=1):
        choice(page, value).locator("input").click()
        expect(page.locator("#stats")).to_have_text(str(2 * count))
    page.fill("#choices .ais-SearchBox-input", "neil")
    expect(page.locator("#choices .ais-RefinementList-labelText")).to_have_text(["O'Neill"])


def test_a_click_joins_its_search_and_side_requests_are_not_logged(widgets, server, shop):
    page = widgets(key=token_for(server.create_key("shop", public=True), sub="widget user"))
    page.fill("#box input", "laptop")
    expect(page.locator("#stats")).to_have_text(
        str(shop.search("laptop", **AS_INSTANTSEARCH).total)
    )
    with page.expect_response("**/queries") as refined:
        page.locator("#choices li input").first.click()
    results = refined.value.json()["results"]
    assert len(results) == 2
    item, request_id = results[0]["hits"][1]["objectID"], results[0]["queryID"]
    expect(page.locator("#stats")).to_have_text(str(results[0]["nbHits"]))
    page.locator("#hits button").nth(1).click()

    def stored():
        page.evaluate("0")  # A routed page's requests go on only while Playwright is being called.
        user = server.admin.get("/collections/shop/users/widget user").json()
        is_whole = len(user["events"]) > 1 and user["requests"][-1:] != []
        return is_whole and request_id in [each["id"] for each in user["requests"]] and user

    user = eventually(stored)
    deeds = sorted((event["type"], event["item"], event["request_id"]) for event in user["events"])
    assert deeds == [("cart", item, request_id), ("click", item, request_id)]
    assert [each["query"] for each in user["requests"] if each["query"]] == ["laptop"] * 2
    assert all(each["items"] for each in user["requests"])


def test_the_docs_example_runs(bundle, site, server, shop, visit):
    examples = examples_of("docs/instantsearch.md")
    code = next(text for language, text in examples if language == "js")
    key = server.create_key("shop", public=True)["key"]
    code = code.replace("http://localhost:8000", server.url).replace("PUBLIC_KEY", key)
    places = "".join(f'<div id="{id}"></div>' for id in re.findall(r'"#(\w+)"', code))
    (site.folder / BUNDLE).write_bytes(bundle)
    (site.folder / "example.html").write_text(
        f'{places}<script src="{BUNDLE}"></script><script type="module">{code}</script>'
    )
    page = visit(f"{site.url}/example.html")
    page.fill("#box input", "텀블러")
    expect(page.locator("#hits mark").first).to_have_text("텀블러")
