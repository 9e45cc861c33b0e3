"""The time and the level in the first line of an entry."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import orjson

from dotori.ingest.logs.times import find_time, from_epoch

REACH = 160
"""How far into a line its level is looked for."""
SPELLINGS = {
    "TRACE": "TRACE TRC FINER FINEST",
    "DEBUG": "DEBUG DBG FINE",
    "INFO": "INFO INF INFORMATION NOTICE",
    "WARN": "WARN WRN WARNING",
    "ERROR": "ERROR ERR SEVERE",
    "FATAL": "FATAL FTL CRIT CRITICAL ALERT EMERG PANIC",
}
LEVELS = {word: level for level, words in SPELLINGS.items() for word in words.split()}
INITIALS = {"I": "INFO", "W": "WARN", "E": "ERROR", "F": "FATAL"}
NUMBERS = {10: "TRACE", 20: "DEBUG", 30: "INFO", 40: "WARN", 50: "ERROR", 60: "FATAL"}
_WORDS = "|".join(LEVELS)
# In lower case the words are ordinary prose, so they count only as [error], level=error or error:.
LEVEL = re.compile(
    rf"""(?<![\w/.])({_WORDS})(?![\w/.])
    | (?i:(?:\[(?:\w*:)?|<|level="?)({_WORDS})(?=[\]>"\s]|$) | (?<!\S)({_WORDS}):)
    | ^([IWEF])\d{{4}}\ """,
    re.VERBOSE,
)
TIME_KEYS = ("timestamp", "@timestamp", "time", "ts", "datetime", "asctime", "date", "@t", "t")
LEVEL_KEYS = ("level", "severity", "levelname", "log.level", "lvl", "@l")


class Header(NamedTuple):
    starts_entry: bool = False
    time: str | None = None
    level: str | None = None


def read_header(line: str, saved: datetime) -> Header:
    if line.startswith("{") and line.endswith("}"):
        with suppress(orjson.JSONDecodeError):
            return _from_json(orjson.loads(line), saved)
    time = find_time(line, saved)
    match = LEVEL.search(line, 0, REACH)
    word = match[match.lastindex or 0].upper() if match else ""
    return Header(time is not None, time, LEVELS.get(word) or INITIALS.get(word))


def _from_json(record: dict[str, object], saved: datetime) -> Header:
    time = next((record[key] for key in TIME_KEYS if key in record), "")
    level = next((record[key] for key in LEVEL_KEYS if key in record), "")
    return Header(
        True,
        from_epoch(time) if isinstance(time, int | float) else find_time(str(time), saved),
        NUMBERS.get(level) if isinstance(level, int) else LEVELS.get(str(level).upper()),
    )
