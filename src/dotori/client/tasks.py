"""Long work. The server runs it as a task, and the call returns when that has ended."""

import time
from contextlib import suppress
from typing import Any

from dotori.client.connection import Connection
from dotori.client.errors import error_of
from dotori.model.errors import DotoriError
from dotori.model.options import Options
from dotori.model.protocols import Progress

FIRST_PAUSE, LONGEST_PAUSE = 0.05, 1.0
RESTART_SECONDS = 60
"""A task outlives a restart of the server, so an outage of up to this long is waited out."""


def run_task(connection: Connection, kind: str, request: Options | None, progress: Progress) -> Any:
    """Give the task's report. Ctrl-C cancels it, as it would stop the work in a folder."""
    task = connection.call("POST", "/tasks", {"kind": kind, "options": request or {}})
    try:
        task = _finished(connection, task, progress)
    except KeyboardInterrupt:
        with suppress(DotoriError):
            connection.call("POST", f"/tasks/{task['id']}/cancel")
        raise
    if error := task["error"]:
        raise error_of(error["code"], error["message"])
    if task["status"] == "cancelled":
        raise error_of("task_cancelled", f"The task {task['id']} was cancelled on the server.")
    return task["result"]


def _finished(connection: Connection, task: Any, progress: Progress) -> Any:
    pause, last_answer = FIRST_PAUSE, time.monotonic()
    while task["finished_at"] is None:
        time.sleep(pause)
        pause = min(pause * 1.2, LONGEST_PAUSE)
        try:
            task, last_answer = connection.call("GET", f"/tasks/{task['id']}"), time.monotonic()
        except DotoriError as error:
            if error.code != "unavailable" or time.monotonic() > last_answer + RESTART_SECONDS:
                raise
        if step := task["progress"]:
            progress(step["stage"], step["done"], step["total"])
    return task
