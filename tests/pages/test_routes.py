import pytest


def test_the_page_allows_no_inline_or_foreign_script(server):
    policy = server.client().get("/collections/shop/page").headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe" not in policy


def test_a_private_page_looks_like_a_missing_one(server):
    private, missing = (server.client().get(f"/collections/{n}/page") for n in ("private", "gone"))
    assert private.status_code == missing.status_code == 401
    assert private.text.replace(">private<", ">gone<") == missing.text
    assert server.client().get("/collections/private/layout").status_code == 401


def test_a_name_in_the_address_stays_text(server):
    assert "<b>" not in server.client().get("/collections/<b>/page").text


def test_the_home_page_lists_only_what_is_published(server):
    home = server.client().get("/").text
    assert "Acorn Shop" in home
    assert "collections/notes/page" in home
    assert "private" not in home


def test_the_layout_names_only_fields_that_the_caller_may_see(server):
    def facets(client):
        return {
            facet["field"] for facet in client.get("/collections/notes/layout").json()["facets"]
        }

    assert facets(server.admin) - facets(server.client()) == {"owner"}


@pytest.mark.parametrize(
    ("accepted", "query", "language"),
    [("ko-KR,en;q=0.8", "", "ko"), ("kok, en-GB, ko", "", "en"), ("ko", "?lang=en", "en")],
)
def test_the_language_is_the_addresses_or_else_the_browsers(server, accepted, query, language):
    headers = {"Accept-Language": accepted}
    page = server.client().get(f"/collections/shop/page{query}", headers=headers)
    assert f'<html lang="{language}">' in page.text


def test_a_picture_cannot_run_scripts(server):
    picture = server.client().get("/collections/shop/pictures/help-sky.svg")
    assert picture.headers["content-type"].startswith("image/svg+xml")
    assert "sandbox" in picture.headers["content-security-policy"]


@pytest.mark.parametrize(
    "path",
    [
        "/collections/shop/pictures/..%2Foutside.png",
        "/collections/shop/pictures/list.html",
        "/collections/shop/pictures/a%00.png",
        f"/collections/shop/pictures/{'a' * 300}.png",
        "/collections/notes/pictures/a.png",
        "/assets/..%2Flayout.py",
        "/assets/%2E%2E",
        "/assets/%00",
    ],
    ids=lambda path: path[:50],
)
def test_no_other_file_is_served(server, root, path):
    (root / "shop/outside.png").touch()
    (root / "shop/pictures/list.html").touch()
    assert server.client().get(path).status_code == 404


@pytest.mark.parametrize("path", ["/console", "/collections/shop/page"])
@pytest.mark.parametrize("query", ["", "?lang=ko&q=%EB%85%B8%ED%8A%B8%26"])
def test_a_slash_typed_after_a_page_leads_to_it(server, path, query):
    reply = server.client().get(f"{path}/{query}", follow_redirects=True)
    assert (reply.status_code, str(reply.url)) == (200, server.url + path + query)
