import dotori
from tests.servers import ids, refusal

SEARCH = "/collections/shop/search"


def test_a_search_gives_what_the_library_gives(server, home):
    options = {"query": "laptop", "filter": "price < 1000", "facets": ["brand"], "explain": True}
    reply = server.admin.post(SEARCH, json=options).json()
    with dotori.open(home / "shop") as shop:
        expected = shop.search(**options).to_dict()
    assert reply["total"] == 2
    assert reply | {"request_id": ""} == expected | {"request_id": ""}


def test_options_in_the_url_mean_what_they_do_in_a_body(server):
    body = {"query": "laptop", "sort": "price:desc", "limit": 2, "facets": ["brand", "team"]}
    posted = server.admin.post(SEARCH, json=body | {"ranges": {"price": [1000]}}).json()
    for facets in (["brand", "team"], "brand,team"):
        parameters = body | {"facets": facets, "ranges": '{"price": [1000]}'}
        got = server.admin.get(SEARCH, params=parameters)
        assert ids(got) == ["2", "1"]
        assert got.json()["facets"] == posted["facets"]


def test_suggestions_come_by_either_method(server):
    path = "/collections/shop/suggest"
    suggestions = server.admin.post(path, json={"query": "gam"}).json()["suggestions"]
    assert suggestions[0].startswith("gaming")
    assert server.admin.get(path, params={"query": "gam"}).json()["suggestions"] == suggestions


def test_a_misspelt_option_is_named_with_the_right_one(server):
    for reply in (
        server.admin.post(SEARCH, json={"qeury": "x"}),
        server.admin.get(SEARCH, params={"qeury": "x"}),
    ):
        assert refusal(reply) == (400, "invalid_request")
        assert 'Did you mean "query"' in reply.text.replace("\\", "")


def test_a_collection_describes_itself(server):
    listed = server.admin.get("/collections").json()["collections"]
    assert [each["name"] for each in listed][:3] == ["shop", "notes", "fuzzed"]
    summary = {"name": "shop", "documents": 4, "published": False}
    assert server.admin.get("/collections/shop").json() == listed[0] == summary
    assert "brand" in server.admin.get("/collections/shop/fields").json()["fields"]
    (word,) = server.admin.post("/collections/shop/analyze", json={"text": "Bags"}).json()["words"]
    assert word["tokens"][0]["term"] == "bag"


def test_evaluation_takes_judgments_but_no_path_on_the_server(server, tmp_path):
    path = "/collections/shop/evaluate"
    body = {"queries": {"q": "gaming"}, "qrels": {"q": ["2"]}}
    report = server.admin.post(path, json=body).json()
    assert report["strategies"]["default"]["metrics"]["ndcg@10"] == 1
    (file := tmp_path / "queries.tsv").write_text("q\tgaming\n")
    reply = server.admin.post(path, json=body | {"queries": str(file)})
    assert refusal(reply) == (400, "invalid_request")
