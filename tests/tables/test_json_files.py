import gzip
import json

import pytest

from dotori.model.errors import UnreadableFile

RECORDS = [{"id": "007", "title": "노트북", "size": {"kg": 1.5}}, {"id": 2, "tags": [{"a": None}]}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
ARRAY = json.dumps(RECORDS, ensure_ascii=False, indent=1)


@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
@pytest.mark.parametrize("text", [LINES, ARRAY, LINES.replace("\n", "\r\n\r\n")])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_arrays_and_lines_read_alike_under_either_suffix(read, name, text, encoding):
    assert read(gzip.compress(text.encode(encoding)), name + ".gz").records == RECORDS


def test_an_object_that_wraps_one_array_gives_its_records(read):
    content = json.dumps({"count": 2, "facets": ["a"], "response": {"docs": RECORDS}})
    reading = read(content, "t.json")
    assert reading.records == RECORDS
    assert '"response.docs"' in reading.notes
    assert read(None, "t.json", records_at=".").records == [json.loads(content)]


def test_an_object_with_an_id_is_one_record(read):
    assert read(json.dumps(RECORDS[1], indent=1), "t.json").records == [RECORDS[1]]


def test_several_arrays_need_an_option(read):
    with pytest.raises(UnreadableFile, match=r"items, users.*--records-at"):
        read(json.dumps({"items": RECORDS, "users": [{"id": 1}]}), "t.json")
    assert read(None, "t.json", records_at="items").records == RECORDS
    with pytest.raises(UnreadableFile, match='Did you mean "items"'):
        read(None, "t.json", records_at="item")


def test_bad_lines_are_reported_and_the_others_load(read):
    reading = read('{"id": 0,\n[1]\n' + LINES + '{"id": 3, "price": NaN}\n', "t.jsonl")
    assert reading.records == [*RECORDS, {"id": 3, "price": None}]
    assert reading.problems[0].startswith("t.jsonl, line 1: it is not valid JSON")
    assert reading.problems[1] == "t.jsonl, line 2: a record is a JSON object, and [1] is not one."


def test_an_array_that_is_cut_short_says_where(read):
    reading = read(ARRAY[:-20], "t.json")
    assert reading.records == RECORDS[:1]
    (problem,) = reading.problems
    assert problem.startswith("t.json, record 2: it is not valid JSON")


def test_strings_stay_strings_and_quoted_prices_are_pointed_out(read):
    record = {"id": "1", "price": "12,900원", "day": "2024-01-31"}
    reading = read(json.dumps(record), "t.jsonl")
    assert reading.records == [record]
    assert reading.notes.startswith('"price" holds strings')
    assert "\n" not in reading.notes


@pytest.mark.parametrize("text", [LINES.replace("\n", "\r"), "\ufeff\n" + LINES])
def test_odd_line_endings_and_marks_are_no_problem(read, text):
    assert read(text, "t.jsonl")[::2] == (RECORDS, [])


def test_deep_nesting_is_refused(read):
    with pytest.raises(UnreadableFile, match="nests more than 250 deep"):
        read("[" * 2_000, "t.json")


def test_records_keyed_by_id_are_pointed_out(read):
    assert "save them as an array" in read('{"a": {"n": 1}, "b": {"n": 2}}', "t.json").notes


def test_a_whole_number_beyond_64_bits_keeps_its_digits_or_is_reported(read):
    record = {"id": 2**64, "inner": [-(2**63) - 1, 2**64 - 1], "size": 1e30}
    reading = read(json.dumps(record) + "\n", "t.jsonl")
    inner = [str(-(2**63) - 1), 2**64 - 1]
    assert reading.records == [{"id": str(2**64), "inner": inner, "size": 1e30}]
    assert "64 bits" in reading.notes
    assert "put it in quotes" in read(json.dumps([record]), "t.json").problems[0]
