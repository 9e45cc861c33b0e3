import gzip
from urllib.parse import quote

import pytest

from tests.servers import ids, refusal

JSON_LINES = {"Content-Type": "application/x-ndjson"}


def places(reply):
    return [problem["place"] for problem in reply.json()["problems"]]


def test_an_acknowledged_write_is_found_by_every_worker(notes):
    for number in range(8):
        reply = notes.post("/documents", json=[{"id": number, "title": f"도토리 acorn{number}"}])
        assert reply.json() == {"written": 1, "unchanged": 0, "problems": []}
        body, close = {"query": f"acorn{number}"}, {"Connection": "close"}
        assert ids(notes.post("/search", json=body, headers=close))[0] == str(number)


def test_documents_are_updated_listed_and_deleted(notes):
    notes.post("/documents", json=[{"id": id, "title": id, "draft": True} for id in "abc"])
    reply = notes.patch("/documents", json=[{"id": "a", "draft": None, "rank": 1}, {"id": "z"}])
    assert (reply.json()["written"], places(reply)) == (1, ["document 2"])
    assert notes.get("/documents/a").json() == {"id": "a", "title": "a", "rank": 1}
    page = notes.get("/documents", params={"offset": 1, "limit": 1}).json()
    assert page == {"documents": [{"id": "b", "title": "b", "draft": True}], "total": 3}
    assert notes.post("/documents/delete", json=["a", "b", 7]).json() == {"deleted": 2}
    assert refusal(notes.get("/documents/a")) == (404, "not_found")


@pytest.mark.parametrize("id", ["https://a.example/b?c=d#e", "가 나%20", "x\n", "delete", "007"])
def test_any_id_can_be_named_in_a_url(notes, id):
    notes.post("/documents", json=[{"id": id}, {"id": "x"}])
    path = f"/documents/{quote(id, safe='')}"
    assert notes.get(path).json() == {"id": id}
    assert notes.delete(path).json() == {"deleted": 1}
    assert ids(notes.post("/search")) == ["x"]


def test_each_bad_document_of_an_array_is_reported(notes):
    reply = notes.post("/documents", json=[{"id": 1}, {"title": "no id"}, 5, {"id": 2}])
    assert (reply.status_code, reply.json()["written"]) == (200, 2)
    assert places(reply) == ["document 2", "document 3"]


def test_a_write_that_stores_nothing_is_an_error(notes):
    reply = notes.post("/documents", json=[{"title": "no id"}] * 7)
    assert refusal(reply) == (400, "invalid_document")
    assert len(places(reply)) == 7


@pytest.mark.parametrize("method", ["POST", "PATCH"])
def test_each_bad_line_is_reported_by_its_number(notes, method):
    notes.post("/documents", json=[{"id": 1}, {"id": 2}])
    deep = '{"id": 1, "a": ' + '{"a": ' * 900 + "1" + "}" * 901
    lines = ['{"id": 1, "n": 1}', "", "{oops", '{"no": "id"}', deep, r'{"id": "\ud800"}', "[]"]
    content = "\n".join([*lines, '{"id": 2, "n": 2}'])
    reply = notes.request(method, "/documents", content=content, headers=JSON_LINES)
    assert reply.json()["written"] == 2
    assert sorted(places(reply)) == [f"line {number}" for number in range(3, 8)]


def test_an_array_that_is_cut_short_stores_nothing(notes):
    assert refusal(notes.post("/documents", content='[{"id": 1}, {"id"')) == (400, "invalid_json")
    assert ids(notes.post("/search")) == []


def test_a_body_may_be_gzipped(notes):
    packed = {"Content-Encoding": "gzip"}
    notes.post("/documents", content=gzip.compress(b'[{"id": 1}]'), headers=packed)
    notes.post("/documents", content=gzip.compress(b'{"id": 2}\n'), headers=packed | JSON_LINES)
    assert ids(notes.post("/search")) == ["1", "2"]


def test_an_uploaded_table_reports_its_bad_rows_under_its_own_name(notes):
    table = "id;title;code\n007;도토리 묵;1\n8;too;many;cells\n9;밤 양갱;2\n".encode("cp949")
    reply = notes.put("/files/상품.csv", content=table, params={"text_fields": "code"})
    assert (reply.json()["added"], places(reply)) == (2, ["상품.csv, row 3"])
    assert notes.get("/documents/007").json() == {"id": "007", "title": "도토리 묵", "code": "1"}


def test_an_uploaded_page_becomes_one_document(notes):
    for text, outcome in [("oak", "added"), ("elm", "changed"), ("elm", "unchanged")]:
        assert notes.put("/files/trees.md", content=f"# Trees\n\n{text}").json()[outcome] == 1
    assert ids(notes.post("/search", json={"query": "elm"})) == ["trees.md"]


def test_an_upload_cannot_name_a_file_on_the_server(notes, tmp_path):
    (private := tmp_path / "private.csv").write_text("id\nprivate\n")
    notes.put("/files/a.csv", content="id\nsent\n", params={"source": str(private)})
    assert ids(notes.post("/search")) == ["sent"]
    for name in ("%2E%2E", "..%5Ca.csv", "a%00.csv", "가" * 90):
        assert refusal(notes.put(f"/files/{name}", content="id\n1\n")) == (400, "invalid_request")


def test_an_unreadable_upload_is_refused_under_its_own_name(notes):
    for name in ("a.xlsx", "a.pdf"):
        reply = notes.put(f"/files/{name}", content=b"\0\1\2")
        assert refusal(reply) == (400, "unreadable_file")
        assert reply.json()["error"]["message"].startswith(name)


def test_settings_change_in_part_and_take_effect(notes):
    notes.post("/documents", json=[{"id": 1, "memo": "hazel"}])
    assert notes.patch("/settings", json={"weights": {"memo": 0}}).json()["k1"] == 1.2
    assert notes.get("/settings").json()["weights"] == {"memo": 0}
    assert ids(notes.post("/search", json={"query": "hazel"})) == []
    notes.patch("/settings", json={"weights": None})
    assert refusal(notes.patch("/settings", json={"b": 2})) == (400, "invalid_settings")


def test_the_command_line_writes_to_a_collection_while_it_is_served(
    notes, home, quick_cli, tmp_path
):
    (tmp_path / "more.csv").write_text("id,title\n5,walnut\n")
    assert quick_cli("add", home / "notes", "more.csv").returncode == 0
    assert ids(notes.post("/search", json={"query": "walnut"})) == ["5"]
