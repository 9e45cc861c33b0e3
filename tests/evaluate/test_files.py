import gzip

import openpyxl
import pytest

from dotori.evaluate.judgments import read_qrels
from dotori.evaluate.queries import read_queries
from dotori.model.errors import UnreadableFile

TOPICS = """<top>
<num> Number: 07
<title> Topic: 가벼운
  노트북

<desc> Description:
Not part of the query.
</top>
<TOP><NUM>8</NUM><TITLE>1 < 2 &amp; 3</TITLE></TOP>
"""
JSON_LINES = '{"_id": "07", "text": "가벼운 노트북"}\n\n{"_id": 8, "text": "1 < 2 & 3"}\n'


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("queries.jsonl", JSON_LINES),
        ("queries", gzip.compress(JSON_LINES.encode())),
        (
            "queries.json",
            '[{"qid": "07", "query": "가벼운 노트북"}, {"qid": 8, "query": "1 < 2 & 3"}]',
        ),
        ("topics.tsv", '07\t가벼운 노트북\r\n8\t"1 < 2 & 3"\r\n'.encode("cp949")),
        ("topics.txt", "Query\tID\n가벼운 노트북\t07\n1 < 2 & 3\t8\n".encode("utf-16")),
        ("topics.csv", "\ufeffquery_id;text\n07;가벼운 노트북\n8;1 < 2 & 3\n"),
        ("topics.51-100", TOPICS),
    ],
)
def test_queries_read_the_same_in_every_form(saved, name, content):
    assert read_queries(saved(name, content)) == {"07": "가벼운 노트북", "8": "1 < 2 & 3"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("qrels.tsv", "query-id\tcorpus-id\tscore\n1\t007\t2\n1\t7\t0\n2\t7\t-1\n"),
        ("qrels.csv", "Judged in May\n\nGrade;Doc ID;Query ID\n2.0;007;1\n0;7;1\n-1;7;2\n"),
        ("qrels.txt", "1 0 007 2\n1  Q0  7  0 \r\n\n2 0 7 -1\n2 0 7 -1"),
        ("qrels.tsv", "1\t0\t007\t2\n1\t0\t7\t0\n2\t0\t7\t-1\n"),
        ("qrels", gzip.compress(b"1,007,2\n1,7,0\n2,7,-1\n")),
    ],
)
def test_judgments_read_the_same_in_every_form(saved, name, content):
    assert read_qrels(saved(name, content)) == {"1": {"007": 2, "7": 0}, "2": {"7": -1}}


def test_a_document_id_may_hold_separators(saved):
    assert read_qrels(saved("a", "1 0 a,b,c 1\n")) == {"1": {"a,b,c": 1}}
    assert read_qrels(saved("b", "1\tmy file.pdf\t1\n")) == {"1": {"my file.pdf": 1}}


def test_judgments_can_be_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["query-id", "corpus-id", "score"], [1, "007", 2]):
        book.active.append(row)
    book.save(tmp_path / "qrels.xlsx")
    assert read_qrels(tmp_path / "qrels.xlsx") == {"1": {"007": 2}}


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_queries, "", "is empty"),
        (read_queries, '{"_id": 1, "text": "a"}\n{"_id": 2\n', "line 2: it is not valid JSON"),
        (read_queries, '{"_id": 1, "text": "a"}\n{"text": "b"}\n', "line 2: the id is empty"),
        (read_queries, "1\ta\n1\tb\n", 'line 2: another query has the id "1"'),
        (read_queries, "1\ta\n2 b\n", "line 2: a query is an id, a tab"),
        (read_queries, "<top><num>1</top>", "topic 1: a topic needs"),
        (read_queries, "query-id\tcorpus-id\tscore\n1\t2\t1\n", "line 1: a query is an id"),
        (read_qrels, '{"_id": 1, "text": "a"}\n', '"query-id", "corpus-id", "score"'),
        (read_qrels, "1 0 a 1\n1 0 b\n", "line 2: it has 3 fields"),
        (read_qrels, "1 Q0 a 1 9.5 7\n", "line 1: it has 6 fields"),
        (read_qrels, "1 0 a 1\n1 0 b high\n", 'line 2: the grade "high"'),
        (read_qrels, "1 0 a 1\n1 0 a 2\n", "line 2: .* grades 1 and 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(saved, read, content, message):
    with pytest.raises(UnreadableFile, match=message):
        read(saved("file", content))
