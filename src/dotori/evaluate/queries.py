"""Reads queries: BEIR's JSON Lines or any other table, or TREC topics."""

import html
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from dotori.evaluate.files import Entry, checked_id, lines_of, plain_name, table_entries
from dotori.model.errors import UnreadableFile

QUERY_IDS = ("queryid", "qid", "topicid", "questionid")
_COLUMNS = {"_id": (*QUERY_IDS, "id"), "text": ("text", "query", "question", "querytext", "title")}

# Classic topics close no tag but <top>, so a field runs to the next tag.
_FIELD = r"<{}>\s*(?:{}:)?(.*?)(?=</?[a-z]+>|\Z)"
_NUMBER = re.compile(_FIELD.format("num", "Number"), re.IGNORECASE | re.DOTALL)
_TITLE = re.compile(_FIELD.format("title", "Topic"), re.IGNORECASE | re.DOTALL)


def read_queries(path: Path) -> dict[str, str]:
    """The text of each query, by its id."""
    queries: dict[str, str] = {}
    for place, (id, text) in _entries(path):
        if text is None or isinstance(text, list | dict):
            raise UnreadableFile(f"{place}: the query is not text. Give it as a string.")
        if queries.setdefault(checked_id(id, place), str(text)) != str(text):
            raise UnreadableFile(f'{place}: another query has the id "{id}". Give each its own.')
    return queries


def _entries(path: Path) -> Iterator[Entry]:
    top = [line for _, line in islice(lines_of(path), 10)]
    if top and top[0].startswith("<"):
        return _marked_up(path)
    if (
        top
        and "\t" in top[0]
        and not top[0].startswith(("{", "["))
        and not any(map(_is_header, top))
    ):
        return _tabbed(path)
    return table_entries(path, _COLUMNS, "an id, a tab and the text on each line, or <top> markup")


def _is_header(line: str) -> bool:
    names = set(map(plain_name, line.split("\t")))
    return all(names.intersection(spellings) for spellings in _COLUMNS.values())


def _tabbed(path: Path) -> Iterator[Entry]:
    for place, line in lines_of(path):
        fields = [field.strip() for field in line.rstrip().split("\t")]
        if len(fields) != 2:
            raise UnreadableFile(
                f"{place}: a query is an id, a tab and the text. "
                'For more columns, add a header that names "id" and "text".'
            )
        yield place, [_unquoted(field) for field in fields]


def _unquoted(field: str) -> str:
    """Spreadsheets put quotes around some fields. Other programs leave quotes as they are."""
    return field[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', field) else field


def _marked_up(path: Path) -> Iterator[Entry]:
    _, *topics = re.split("(?i)<top(?: [^>]*)?>", "\n".join(line for _, line in lines_of(path)))
    if not topics:
        raise UnreadableFile(f"{path} has no topics. Start each one with <top>.")
    for count, topic in enumerate(topics, start=1):
        place, number, title = f"{path}, topic {count}", _NUMBER.search(topic), _TITLE.search(topic)
        if not number or not title:
            raise UnreadableFile(f"{place}: a topic needs <num> and <title>. Complete it.")
        yield place, [number[1].strip(), " ".join(html.unescape(title[1]).split())]
