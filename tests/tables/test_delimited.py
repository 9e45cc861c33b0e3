import csv
import gzip
import io
import random

import pytest

from dotori.model.errors import InvalidRequest, NotFound, UnreadableFile
from dotori.tables import is_table

CLEAN = "code,title,price\n0600000,가벼운 노트북,990\n#2,Mouse,15\n"
RECORDS = [
    {"code": "0600000", "title": "가벼운 노트북", "price": 990},
    {"code": "#2", "title": "Mouse", "price": 15},
]
SAVED_AS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "cp949": CLEAN.encode("cp949"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode("cp949")),
    "semicolons": CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", "|"),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "mixed line endings": CLEAN.replace("\n", "\r\n", 1).replace("990\n", "990\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "separator after each row": CLEAN.replace("0\n", "0,\n").replace("5\n", "5,\n"),
    "padding": CLEAN.replace(",", " , ").replace("Mouse", '"Mouse"'),
    "zeros guarded for Excel": CLEAN.replace("0600000", '="0600000"'),
    "title": "상품 목록\n\n" + CLEAN,
    "padded title": "Products,,\nExported:,2024-01-31,\n" + CLEAN,
    "column groups": "Product,,Money\n" + CLEAN,
    "totals": CLEAN + "합계,,1005\n",
    "header again": CLEAN.replace("#2", "code,title,price\n#2"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, way):
    reading = read(SAVED_AS[way])
    assert (reading.records, reading.problems) == (RECORDS, [])


@pytest.mark.parametrize("way", ["title", "column groups", "totals", "header again"])
def test_rows_that_are_passed_over_are_mentioned(read, way):
    assert read(SAVED_AS[way]).notes.startswith("Row ")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("x,Desk, oak,5", "it has 4 fields, and the header has 3"),
        ("x,Desk, oak,", "it has 4 fields, and the header has 3"),
        ("x,a,b,c,d,e,f,g", "it has 8 fields"),
        ('x,"Desk,5', "a quote is not closed"),
        ('x,"Big" desk,5', "a quote is not closed, or text follows it"),
        ("checked by Kim", "it has one field"),
    ],
)
@pytest.mark.parametrize("mouse", ["Mouse", '"Mouse"'])
def test_a_bad_row_is_reported_and_the_others_load(read, bad, cause, mouse):
    reading = read(CLEAN.replace("#2,Mouse", f"{bad}\n#2,{mouse}"))
    assert (reading.records, reading.rows) == (RECORDS, [2, 4])
    (problem,) = reading.problems
    assert problem.startswith(f"t.csv, row 3: {cause}")


def test_rows_joined_by_two_stray_quotes_are_pointed_out(read):
    assert "Row 2 has a quoted value" in read('a,b,c\nx,"Desk,5\ny,TV 32",7\n').notes


def test_a_short_row_loads_and_is_mentioned(read):
    reading = read(CLEAN + "x,Desk\n")
    assert reading.records[-1] == {"code": "x", "title": "Desk"}
    assert "Row 4 is the first with fewer fields" in reading.notes


def test_tab_separated_values_need_no_quoting(read):
    reading = read('a\tb\nx\t"Big" desk\ny\t"Open\n', "t.tsv")
    assert [record["b"] for record in reading.records] == ['"Big" desk', '"Open']


def test_every_column_gets_its_own_name(read):
    (record,) = read(',tag,tag,tag_2,"unit\nprice"\nv,w,x,y,z\n').records
    assert list(record) == ["column_1", "tag", "tag_3", "tag_2", "unit price"]


def test_a_file_with_no_header_needs_an_option(read):
    content = "1,Desk\n2,Lamp\n"
    with pytest.raises(UnreadableFile, match=r'row 1: "1" looks like data.*--header-row 0'):
        read(content)
    assert read(content, header_row=0).records[0] == {"column_1": 1, "column_2": "Desk"}
    assert read(content, header_row=1).records == [{"1": 2, "Desk": "Lamp"}]


def test_years_can_name_columns(read):
    assert read("city,2023\nSeoul,5\n").records == [{"city": "Seoul", "2023": 5}]


def test_separators_inside_values_do_not_mislead(read):
    assert read("a;b\nx, y, z;1,5\nv, w, u;2,5\n").records[0] == {"a": "x, y, z", "b": 1.5}
    assert read("a,b\nx,p|q|r\ny,s|t|u\n").records[0] == {"a": "x", "b": "p|q|r"}
    assert len(read("title\n" + "Desk\n" * 9 + "Lamp; red\n" * 2).records) == 11
    assert read("a:b\nx:y\n", delimiter=":").records == [{"a": "x", "b": "y"}]


def test_a_long_value_is_kept(read):
    assert len(read("a,b\nx," + "word " * 100_000 + "\n").records[0]["b"]) == 499_999


@pytest.mark.parametrize("seed", range(30))
def test_whatever_a_csv_writer_wrote_reads_back(read, seed):
    rng = random.Random(seed)

    def value():
        return "a" + "".join(rng.choices('가b ,;\t|"\n#', k=rng.randrange(8))) + "z"

    records = [{name: value() for name in "pqr"} for _ in range(rng.randrange(1, 30))]
    writer = csv.DictWriter(saved := io.StringIO(), "pqr", delimiter=rng.choice(",;\t"))
    writer.writeheader()
    writer.writerows(records)
    assert read(saved.getvalue()).records == records


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ('"a,b\n1,2\n', "row 1: a quote is not closed"),
        ('{"id": 1}\n', "looks like JSON"),
        ("<!DOCTYPE html>", "looks like a web page"),
        ("a,b\n1,2\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
    ],
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(content)


def test_mistyped_names_get_a_hint(read):
    with pytest.raises(InvalidRequest, match='Did you mean "price"'):
        read(CLEAN, text_fields=["prise"])
    with pytest.raises(NotFound, match=r'Did you mean "t\.csv"'):
        read(None, "tt.csv")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CLEAN.replace(",", "\t"), True),
        (CLEAN, True),
        ("Dear Kim, hello\nThanks, Lee\n", False),
        ("2024-01-31 10:00:00,123 started\n2024-01-31 10:00:01,456 done\n", False),
    ],
)
def test_a_text_file_is_a_table_only_if_it_has_columns(tmp_path, content, expected):
    (path := tmp_path / "t.txt").write_bytes(content.encode("utf-16"))
    assert is_table(path) is expected
