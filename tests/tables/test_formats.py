import re
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from dotori.model.errors import MissingDependency, UnreadableFile

CSV = """sku,barcode,price,kg,stock,new,day,seen
007,8801234567890,"12,900원",1.234,4.0,TRUE,2024/01/31,2024-01-31 08:05
1E5,8801234567891,500원,2,,FALSE,2024/02/01,2024-02-01 09:00
"""
COLUMNS = {
    "sku": ["007", "1E5"],
    "barcode": [8801234567890, 8801234567891],
    "price": ["12,900원", "500원"],
    "kg": [1.234, 2.0],
    "stock": [4, None],
    "new": [True, False],
    "day": [date(2024, 1, 31), date(2024, 2, 1)],
    "seen": [datetime(2024, 1, 31, 8, 5), datetime(2024, 2, 1, 9)],
}
ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]


def save_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")


def test_the_same_table_gives_the_same_records_in_every_format(read):
    save_workbook(items=ROWS)
    parquet.write_table(pyarrow.table(COLUMNS), "t.parquet")
    expected = read(CSV).records
    assert expected[0] == {
        "sku": "007",
        "barcode": "8801234567890",
        "price": 12900,
        "kg": 1.234,
        "stock": 4,
        "new": True,
        "day": "2024-01-31",
        "seen": "2024-01-31T08:05:00",
    }
    assert repr(read(None, "t.xlsx").records) == repr(expected)
    assert repr(read(None, "t.parquet").records) == repr(expected)


def test_rows_of_a_sheet_have_the_numbers_that_excel_shows(read):
    save_workbook(items=[[], [], [None, "Report"], [], *([None, *row] for row in ROWS)])
    reading = read(None, "t.xlsx")
    assert (reading.records, reading.rows) == (read(CSV).records, [6, 7])


def test_sheets_that_were_left_are_named_and_can_be_chosen(read):
    save_workbook(cover=[["Report"]], blank=[], items=ROWS, brands=[["name"], ["Hana"]])
    reading = read(None, "t.xlsx")
    assert len(reading.records) == 2
    assert 'Sheets not read: "cover", "blank", "brands"' in reading.notes
    assert read(None, "t.xlsx", sheet="brands").records == [{"name": "Hana"}]
    with pytest.raises(UnreadableFile, match='Did you mean "brands"'):
        read(None, "t.xlsx", sheet="brand")
    with pytest.raises(UnreadableFile, match="is empty"):
        read(None, "t.xlsx", sheet="blank")


def test_parquet_types_become_json_values(read):
    columns = {
        "tags": [["a", "b"]],
        "size": [{"kg": 2}],
        "labels": pyarrow.array([[("k", 1)]], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "small": pyarrow.array([0.1], pyarrow.float32()),
        "exact": [Decimal("12.50")],
        "missing": [float("nan")],
        "at": pyarrow.array([1_000_000_001], pyarrow.timestamp("ns", "UTC")),
        "photo": [b"\x89PNG"],
    }
    parquet.write_table(pyarrow.table(columns), "t.parquet")
    reading = read(None, "t.parquet")
    assert reading.records == [
        {
            "tags": ["a", "b"],
            "size": {"kg": 2},
            "labels": {"k": 1},
            "small": 0.1,
            "exact": 12.5,
            "at": "1970-01-01T00:00:01Z",
        }
    ]
    assert '"photo" holds bytes' in reading.notes


def test_parquet_values_become_json_at_any_depth(read):
    columns = {
        "image": [{"bytes": b"\x89PNG", "path": "a.png"}],
        "stock": pyarrow.array([[(7, "Seoul")]], pyarrow.map_(pyarrow.int8(), pyarrow.string())),
        "laps": [[timedelta(minutes=1)]],
        "digest": pyarrow.array([b"\xff"]).dictionary_encode(),
    }
    parquet.write_table(pyarrow.table(columns), "t.parquet")
    reading = read(None, "t.parquet")
    assert reading.records == [{"image": {"path": "a.png"}, "stock": {"7": "Seoul"}, "laps": [60]}]
    assert re.findall(r'"(\w+)" holds bytes', reading.notes) == ["image", "digest"]


def test_parquet_text_that_is_not_utf_8_is_refused(read):
    text = pyarrow.array([b"\xff"]).view(pyarrow.string())
    parquet.write_table(pyarrow.table({"name": text}), "t.parquet")
    with pytest.raises(UnreadableFile, match="is damaged"):
        read(None, "t.parquet")


def test_parquet_without_pyarrow_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(MissingDependency, match=r"dotori\[parquet\]"):
        read("PAR1", "t.parquet")


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_damaged_file_is_refused(read, name):
    with pytest.raises(UnreadableFile, match="is damaged"):
        read(CSV, name)


def test_an_option_names_the_format_of_an_oddly_named_file(read):
    with pytest.raises(UnreadableFile, match="--format"):
        read(CSV, "export.dat")
    assert len(read(CSV, "export.dat", format="csv").records) == 2
