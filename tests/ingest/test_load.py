import gzip
import json
import random
from pathlib import Path

import pytest

from dotori.ingest import LoadRequest, load
from dotori.model.errors import InvalidRequest, NotFound, UnreadableFile

SHOP = """상품코드,상품명,카테고리명,판매가,상품 URL,대표이미지
0600000,가벼운 노트북,전자,"12,900원",https://shop.example/1,https://shop.example/1.jpg
0600001,마우스,전자,500원,https://shop.example/2,https://shop.example/2.jpg
"""


@pytest.fixture
def add(collection, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, name="t.csv", **options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(collection, LoadRequest.of({"source": name, **options}))

    return run


def problems(report):
    return list(map(str, report.problems))


def notes(report):
    return "\n".join(note for source in report.sources for note in source.notes)


def test_korean_headers_take_their_roles_and_keep_their_names(add, collection):
    report = add(SHOP.encode("cp949"))
    roles = {"id": "상품코드", "title": "상품명", "url": "상품 URL", "image": "대표이미지"}
    assert (report.added, report.sources[0].fields) == (2, roles)
    assert {role: getattr(collection.settings, f"{role}_field") for role in roles} == roles
    document = collection.get("0600000")
    assert (document["상품코드"], document["판매가"]) == ("0600000", 12900)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("movieId,title,genres", ["movieId", "title", None, None]),
        ("category_id,SKU,Product Name", ["SKU", "Product Name", None, None]),
        ("name,brand_id,image_url,product_url", [None, "name", "product_url", "image_url"]),
        ("brand_id,brand_name,logo_image", ["brand_id", "brand_name", None, "logo_image"]),
        ("전화번호,설명,업체명,paid", [None, "업체명", None, None]),
        ("번호,제목,링크,썸네일", ["번호", "제목", "링크", "썸네일"]),
        ("post_code,user_name,text", [None, None, None, None]),
    ],
)
def test_roles_are_inferred_from_names(add, header, expected):
    width = header.count(",") + 1
    report = add("\n".join([header, ",".join("a" * width), ",".join("b" * width)]))
    assert list(report.sources[0].fields.values()) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "ID,Title,URL,Price\n7,Desk,/7,5\n"),
        ("t.jsonl", '{"Id": 7, "TITLE": "Desk", "Url": "/7", "Price": 5}'),
    ],
)
def test_roles_in_another_case_become_the_usual_fields(add, collection, name, content):
    add(content, name)
    assert collection.get(7) == {"id": "7", "title": "Desk", "url": "/7", "Price": 5}
    assert collection.settings.model_fields_set == set()


@pytest.mark.parametrize("ids", [["1.10", "1.1"], ["1,000", "1000"], ["01/02/2024", "2/1/2024"]])
def test_ids_are_kept_as_written(add, collection, ids):
    add("ref,n\n" + "".join(f'"{id}",1\n' for id in ids), id_field="ref")
    assert [collection.get(id)["ref"] for id in ids] == ids


def test_an_option_overrides_a_setting_which_overrides_inference(add, collection):
    collection.configure({"id_field": "상품 URL", "title_field": "카테고리명"})
    fields = add(SHOP, title_field="판매가").sources[0].fields
    assert (fields["id"], fields["title"]) == ("상품 URL", "판매가")
    assert collection.settings.title_field == "판매가"
    assert collection.get("https://shop.example/1")["판매가"] == "12,900원"


def test_inference_does_not_take_the_title_from_documents_that_have_one(add, collection):
    collection.add([{"id": "page", "title": "About us"}])
    assert "--title-field" in notes(add(SHOP))
    assert collection.settings.title == "title"


def test_an_unknown_column_is_refused_before_anything_is_stored(add, collection):
    with pytest.raises(InvalidRequest, match='Did you mean "상품코드"'):
        add(SHOP, id_field="상품코")
    assert len(collection) == 0


def test_a_displaced_id_column_is_kept(add, collection):
    add("id,sku\n1,A\n", id_field="sku")
    assert collection.get("A") == {"id": "A", "sku": "A", "original_id": 1}


def test_an_id_may_be_nested(add, collection):
    add('{"_id": {"$oid": "65a1"}, "name": "Desk"}', "t.jsonl")
    assert collection.get("65a1")["name"] == "Desk"


@pytest.mark.parametrize("column", ["category_id", "product_id"])
def test_a_column_that_repeats_is_not_inferred_as_the_id(add, collection, column):
    report = add(f"{column},name\n1,Desk\n2,Lamp\n1,Chair\n")
    assert (len(collection), report.problems) == (3, [])
    assert f'"{column}" is not the id, as row 4 repeats "1"' in notes(report)


def test_generated_ids_are_stable_and_keep_identical_rows(add, collection):
    report = add("name,price\nDesk,5\nDesk,5\nDesk,5\nLamp,7\n")
    assert report.added == 4
    assert "Exact copies of earlier records are kept too (2 in all)" in notes(report)
    again = add("name;price\nLamp;7\nDesk;5\nDesk;5\nDesk;5\n", "renamed.csv")
    assert (again.added, again.changed, again.unchanged, len(collection)) == (0, 0, 4, 4)


def test_a_repeated_id_is_reported_and_the_last_row_wins(add, collection):
    report = add("id,title\n1,Old\n2,Lamp\n1,New\n")
    assert problems(report) == ['t.csv, row 2: row 4 has the same id, "1", and replaces it.']
    assert (report.added, report.changed, collection.get(1)["title"]) == (2, 0, "New")


def test_an_empty_id_is_reported_by_row(add, collection, caplog):
    report = add("sku,title\nA,Desk\n,Lamp\nC,Chair\n")
    assert problems(report) == [
        't.csv, row 3: the id column "sku" is empty. Fill it in, or name another with --id-field.'
    ]
    assert len(collection) == 2
    assert "row 3" in caplog.text


def test_a_document_that_the_store_refuses_is_reported_by_line(add, collection):
    report = add('{"id": 1}\n\n{"id": 1, "text": "\\ud800"}\n{"id": [2]}\n{"id": 3}\n', "t.jsonl")
    assert [problem.place for problem in report.problems] == ["t.jsonl, line 3", "t.jsonl, line 4"]
    assert (report.added, collection.get(1)) == (2, {"id": "1"})


def test_a_second_load_counts_what_changed(add):
    add("id,title\n1,Desk\n2,Lamp\n")
    report = add("id,title\n1,Desk\n2,Red lamp\n3,Chair\n")
    assert (report.added, report.changed, report.unchanged) == (1, 1, 1)


def test_a_file_that_breaks_off_keeps_its_start_and_says_so(add, collection):
    rng = random.Random(0)
    records = ({"id": n, "text": "가" * 50 + rng.randbytes(20).hex()} for n in range(3_000))
    lines = "\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    report = add(gzip.compress(lines.encode())[:-5_000], "t.jsonl.gz")
    (problem,) = report.problems
    assert problem.place == f"t.jsonl.gz, line {len(collection) + 1}"
    assert "cut short" in problem.reason


def test_every_source_is_checked_before_any_is_stored(add, collection):
    with pytest.raises(NotFound):
        add(SHOP, source=["t.csv", "missing.csv"])
    Path("header.csv").write_text("id,title\n")
    with pytest.raises(UnreadableFile, match="holds no records"):
        add(SHOP, source=["t.csv", "header.csv"])
    assert len(collection) == 0


def test_files_that_share_ids_are_pointed_out(add):
    Path("first.csv").write_text("id,title\n1,Desk\n")
    report = add("id,title\n1,Lamp\n", source=["first.csv", "t.csv"])
    assert "replaced an earlier file's records" in notes(report)


def test_folders_and_tables_load_in_one_request(add, collection):
    Path("notes").mkdir()
    Path("notes/care.md").write_text("# Care\n\nOil the desk.\n")
    report = add("id,title\n1,Desk\n", source=["notes", "t.csv"])
    assert ([source.added for source in report.sources], len(collection)) == ([1, 1], 2)


def test_options_for_a_table_are_not_ignored_for_a_file_of_unknown_format(add):
    with pytest.raises(UnreadableFile, match="--format"):
        add(SHOP, "export.dat", id_field="상품코드")


def test_a_role_is_stored_when_no_earlier_document_relies_on_its_field(add, collection):
    collection.add([{"id": "note", "text": "no title here"}])
    add(SHOP)
    assert (collection.settings.title, collection.settings.url) == ("상품명", "상품 URL")


def test_pages_take_the_title_and_url_fields_of_the_collection(add, collection):
    add(SHOP)
    add("# Returns\n\nSend it back within a week.", "returns.md")
    (hit,) = collection.search("week")
    assert (hit.title, hit.url.partition("#")[0]) == (
        "Returns",
        Path("returns.md").resolve().as_uri(),
    )
