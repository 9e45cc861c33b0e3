"""Results go to standard output; progress and warnings go to standard error."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import orjson
from rich.cells import cell_len, set_cell_size
from rich.console import Console

if TYPE_CHECKING:
    from dotori.model.protocols import Progress

# Users' text is never read as Rich markup.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def inert(text: str) -> str:
    """Users' text without the control characters that a terminal would obey, or stray bytes."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def say(message: str) -> None:
    out.print(inert(message), soft_wrap=True)


def warn(message: str) -> None:
    err.print(inert(message), soft_wrap=True)


def print_rows(rows: list[list[str]]) -> None:
    """In columns, where a Korean syllable is two cells wide."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("   ".join(map(set_cell_size, row, widths)).rstrip())


def print_json(reply: Any) -> None:
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_APPEND_NEWLINE
    sys.stdout.buffer.write(orjson.dumps(reply, lambda named: named._asdict(), options))
    sys.stdout.flush()


class Notices(logging.Handler):
    """Prints the library's warnings above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """Show a bar for each stage, on a terminal only."""
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,.0f}"),
        progress.TimeElapsedColumn(),
    )
    stages: dict[str, progress.TaskID] = {}
    shown = err.is_terminal
    with progress.Progress(*columns, console=err, transient=True, disable=not shown) as bars:

        def report(stage: str, done: int, total: int | None) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(inert(stage), total=total)
            bars.update(stages[stage], completed=done, total=total)

        yield report
