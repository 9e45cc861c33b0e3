import uuid
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import dotori
from dotori.tables import frames

COLUMNS = {
    "id": [7, 8],
    "title": ["가벼운 노트북", None],
    "code": ["007", "990"],
    "stock": [3, None],
    "weight": [float("nan"), 1.5],
    "new": [True, None],
    "added": [datetime(2024, 3, 1, 9, 30), None],
    "seen": [None, datetime(2024, 3, 1, 9, 30, tzinfo=UTC)],
    "day": [date(2024, 3, 2), None],
    "wait": [timedelta(minutes=2), None],
    "price": [Decimal("9.90"), None],
    "tags": [["a", "b"], None],
    "spec": [{"kg": 1.25, "color": None}, None],
}
DOCUMENTS = [
    {
        "id": "7",
        "title": "가벼운 노트북",
        "code": "007",
        "stock": 3,
        "new": True,
        "added": "2024-03-01T09:30:00",
        "day": "2024-03-02",
        "wait": 120,
        "price": 9.9,
        "tags": ["a", "b"],
        "spec": {"kg": 1.25},
    },
    {"id": "8", "code": "990", "weight": 1.5, "seen": "2024-03-01T09:30:00Z"},
]
KINDS = {
    "pandas": pd.DataFrame,
    "pandas, nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas over arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas from arrow": lambda columns: pa.table(columns).to_pandas(),
    "polars": pl.DataFrame,
    "polars, lazy": pl.LazyFrame,
    "arrow": pa.table,
    "arrow batch": pa.record_batch,
    "arrow stream": lambda columns: pa.table(columns).to_reader(),
}
each_kind = pytest.mark.parametrize("table_of", KINDS.values(), ids=KINDS)


def documents_of(table):
    return list(frames.Frame(table).documents(lambda: None))


@each_kind
def test_every_kind_of_table_gives_the_same_documents(collection, table_of, monkeypatch):
    monkeypatch.setattr(frames, "BATCH_ROWS", 1)
    assert collection.add(table_of(COLUMNS)).written == 2
    assert repr(list(collection)) == repr(DOCUMENTS)


@each_kind
def test_events_are_read_as_from_a_file(collection, table_of):
    log = {
        "userId": [1, None, 2],
        "movieId": ["007", "8", None],
        "rating": [4.5, None, 3],
        "timestamp": [datetime(2024, 3, 1, tzinfo=UTC), None, None],
    }
    report = collection.track(table_of(log))
    assert (report.tracked, report.guests, report.fields["item"]) == (2, 1, "movieId")
    assert [problem.place for problem in report.problems] == ["the table, row 3"]
    rated, bought = collection.events()
    assert (rated["user"], rated["item"], rated["rating"]) == ("1", "007", 4.5)
    assert (rated["timestamp"], bought["type"]) == (1_709_251_200, "purchase")


def test_a_log_counts_once_as_a_file_and_as_a_data_frame(collection, tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text("who,StockCode,InvoiceDate\n17850,A,13/1/2011 8:26\n,B,14/1/2011 9:00\n")
    assert collection.track(pd.read_csv(path), user_field="who").tracked == 2
    assert collection.track(path, user_field="who").duplicates == 2


def test_a_row_without_an_id_costs_only_itself(collection):
    with pytest.raises(dotori.DotoriError, match="document 2: it has no id") as refused:
        collection.add(pd.DataFrame({"id": [1, None, 2**60], "title": list("abc")}))
    assert "too long for a number" in refused.value.problems[1].reason
    assert list(collection) == [{"id": "1", "title": "a"}]


def test_a_named_index_or_one_of_text_gives_the_ids():
    table = pd.DataFrame({"sku": [5, 6], "title": ["a", "b"]})
    assert documents_of(table.set_index("sku"))[0] == {"id": 5, "sku": 5, "title": "a"}
    assert documents_of(table.set_index("sku", drop=False))[1]["id"] == 6
    assert documents_of(table.set_axis(["x", "y"]))[0] == {"id": "x", "sku": 5, "title": "a"}
    assert documents_of(table.assign(id=[1, 2]).set_index(["sku", "id"]))[0]["id"] == 1


def test_row_numbers_are_not_ids(collection):
    table = pd.DataFrame({"sku": [5, 6, 7], "title": list("abc")}).iloc[[2, 0]]
    with pytest.raises(dotori.DotoriError, match=r'no column "id".*It has: sku, title'):
        collection.add(table)
    collection.configure({"id_field": "sku"})
    collection.add(table)
    assert [document["id"] for document in collection] == ["7", "5"]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_single_precision_keeps_its_digits(library):
    table = library({"id": [1, 2], "share": np.array([0.1, np.nan], "float32")})
    assert documents_of(table) == [{"id": 1, "share": 0.1}, {"id": 2}]


def test_odd_values_and_names(collection, caplog):
    table = pd.DataFrame(
        {
            "id": [uuid.UUID(int=1)],
            0: pd.Series([np.int64(4)], dtype=object),
            "band": pd.cut([5], [0, 10]),
            "month": pd.PeriodIndex(["2024-03"], freq="M"),
            "vector": [np.array([0.5, 1.0], "float32")],
            "photo": [b"\x89PNG"],
        }
    )
    collection.add(table)
    plain = {"0": 4, "band": "(0, 10]", "month": "2024-03", "vector": [0.5, 1.0]}
    assert list(collection) == [{"id": str(uuid.UUID(int=1))} | plain]
    assert '"photo" holds bytes' in caplog.text
    means = pd.DataFrame({"id": [1, 1], "price": [1, 2]}).groupby("id").agg(["mean"])
    assert documents_of(means) == [{"id": 1, "price.mean": 1.5}]


def test_an_empty_cell_leaves_a_field_as_it_is(collection):
    collection.add([{"id": 1, "price": 5, "stock": 2}])
    collection.update(pd.DataFrame({"id": [1], "price": [np.nan], "stock": [0]}))
    assert collection.get(1) == {"id": "1", "price": 5, "stock": 0}


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_delete_takes_a_column_and_not_a_table(collection, library):
    table = library({"id": ["id", "b"]})
    collection.add(table)
    with pytest.raises(dotori.DotoriError, match="Pass a list of ids"):
        collection.delete(table)
    assert collection.delete(table["id"]) == 2
    assert collection.add(library({})).written == 0
