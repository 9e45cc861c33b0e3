"""Reads judgments: BEIR's table with a header, or TREC's four columns with none."""

import re
from collections.abc import Iterator
from itertools import islice
from math import isfinite, nan
from pathlib import Path
from typing import Any

from dotori.evaluate.files import Entry, checked_id, lines_of, plain_name, table_entries
from dotori.evaluate.queries import QUERY_IDS
from dotori.model.errors import UnreadableFile

Qrels = dict[str, dict[str, float]]
"""For each query's id, the grade of each judged document."""

_COLUMNS = {
    "query-id": (*QUERY_IDS, "query", "topic"),
    "corpus-id": ("corpusid", "docid", "documentid", "docno", "pid", "document", "doc", "id"),
    "score": ("score", "relevance", "rel", "grade", "label", "rating"),
}
_TREC = "lines of QUERY 0 DOCUMENT GRADE"


def read_qrels(path: Path) -> Qrels:
    qrels: Qrels = {}
    for place, (query, document, written) in _entries(path):
        if not isfinite(grade := _number(written)):
            raise UnreadableFile(
                f'{place}: the grade "{written!s:.40}" is not a number. '
                "Give 0 for a document that is not relevant, and 1 or more for one that is."
            )
        grades = qrels.setdefault(checked_id(query, place), {})
        if (earlier := grades.setdefault(checked_id(document, place), grade)) != grade:
            raise UnreadableFile(
                f'{place}: document "{document}" has the grades {earlier:g} and {grade:g} for '
                f'query "{query}". Keep one.'
            )
    return qrels


def _entries(path: Path) -> Iterator[Entry]:
    top = [line for _, line in islice(lines_of(path), 10)]
    headed = any(plain_name(_split(line)[-1]) in _COLUMNS["score"] for line in top)
    if top and not headed and isfinite(_number(_split(top[0])[-1])):
        return _bare(path)
    return table_entries(path, _COLUMNS, _TREC)


def _bare(path: Path) -> Iterator[Entry]:
    width = None
    for place, line in lines_of(path):
        fields = _split(line)
        width = width or len(fields)
        if len(fields) != width or width not in (3, 4):
            raise UnreadableFile(f"{place}: it has {len(fields)} fields. Give {_TREC}.")
        yield place, [fields[0], *fields[-2:]]


def _split(line: str) -> list[str]:
    """By the first separator that gives a judgment's three or four fields. Ids may hold others."""
    for separator in ("\t", ";", ",", r"\s+"):
        fields = [field.strip(' "') for field in re.split(separator, line.rstrip("\t,;"))]
        if len(fields) in (3, 4) and " " not in fields[-1]:
            break
    return fields


def _number(written: Any) -> float:
    try:
        return float(written)
    except (TypeError, ValueError):
        return nan
