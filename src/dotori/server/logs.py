"""The server's log: one JSON object a line, on standard error."""

import logging
import os
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage().strip().encode(errors="replace").decode()
        facts = getattr(record, "facts", {})
        if record.exc_info:
            facts = facts | {"traceback": self.formatException(record.exc_info)}
        return _line(record.created, record.levelname.lower(), message, facts)


def log_request(facts: dict[str, Any]) -> None:
    """Not by `logging`, which takes several times as long. As there, a failure is passed over."""
    with suppress(OSError, ValueError):
        sys.stderr.write(_line(time.time(), "info", "request", facts) + "\n")


def _line(moment: float, level: str, message: str, facts: dict[str, Any]) -> str:
    when = datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")
    line = {"time": when, "level": level, "pid": os.getpid(), "message": message, **facts}
    return orjson.dumps(line).decode()


LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "dotori": {"handlers": []},
        "dotori.server": {"level": "INFO"},
        "dotori.tasks": {"level": "INFO"},
    },
}
