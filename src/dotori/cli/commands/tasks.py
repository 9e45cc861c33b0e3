"""dotori tasks: see, submit, schedule and cancel a collection's tasks."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import orjson

import dotori
from dotori.cli.options import AsJson, Folder, given, option
from dotori.cli.output import print_json, say, warn
from dotori.model.errors import InvalidRequest

if TYPE_CHECKING:
    from dotori.tasks import Schedule, Task, TaskQueue


def command(
    folder: Folder,
    submit: Annotated[str | None, option("Queue a task, such as crawl or backup.", "KIND")] = None,
    options: Annotated[str | None, option("The options of the new task.", "JSON")] = None,
    every: Annotated[str | None, option("Repeat the new task: 30s, 15m, 6h, 1d.", "TIME")] = None,
    show: Annotated[str | None, option("Show a task, with its result.", "ID")] = None,
    cancel: Annotated[str | None, option("Cancel a task.", "ID")] = None,
    unschedule: Annotated[str | None, option("Remove a schedule.", "ID")] = None,
    status: Annotated[str | None, option("List only such tasks, as in failed.", "NAME")] = None,
    limit: Annotated[int | None, option("Tasks to list. Default: 20.", "N")] = None,
    as_json: AsJson = False,
) -> None:
    """List a collection's tasks and schedules, or change them. dotori serve runs them."""
    from dotori.tasks import TaskQueue

    actions = given(submit=submit, show=show, cancel=cancel, unschedule=unschedule)
    if len(actions) > 1:
        raise InvalidRequest(f"Give only one of --{' and --'.join(actions)}.")
    if submit is None and given(options=options, every=every):
        raise InvalidRequest("--options and --every describe a new task. Give --submit KIND too.")
    with (
        dotori.open(folder, create=False) as collection,
        closing(TaskQueue(collection.folder, local=True)) as queue,
    ):
        record: Task | Schedule
        if submit is not None:
            record = _submit(queue, {"kind": submit, "options": _object(options)}, every)
            warn(f"Tasks run while the collection is served: dotori serve {folder}")
        elif show is not None:
            record = queue.get(show)
        elif cancel is not None:
            record = queue.cancel(cancel)
        elif unschedule is not None:
            record = queue.unschedule(unschedule)
        else:
            _list(queue, given(status=status, limit=limit), as_json)
            return
    if as_json:
        print_json(record.model_dump(mode="json"))
    elif show is not None:
        say(record.model_dump_json(indent=2, exclude_none=True))
    else:
        say(f"Removed the schedule {record.id}." if unschedule else _line(record))


def _submit(queue: "TaskQueue", request: dict[str, Any], every: str | None) -> "Task | Schedule":
    from dotori.tasks import ScheduleRequest, TaskRequest

    if every is None:
        return queue.submit(TaskRequest.of(request))
    return queue.schedule(ScheduleRequest.of(request | {"every": every}))


def _object(options: str | None) -> Any:
    try:
        return orjson.loads(options or "{}")
    except orjson.JSONDecodeError as error:
        raise InvalidRequest(
            f"--options is not JSON ({error}). Write it as in '{{\"keep\": 7}}'."
        ) from None


def _list(queue: "TaskQueue", wanted: dict[str, Any], as_json: bool) -> None:
    from dotori.tasks import TaskListRequest

    tasks, schedules = queue.latest(TaskListRequest.of(wanted)), queue.schedules()
    if as_json:
        print_json(
            {
                "tasks": [task.model_dump(mode="json") for task in tasks],
                "schedules": [schedule.model_dump(mode="json") for schedule in schedules],
            }
        )
        return
    say("\n".join(map(_line, tasks)) or "No tasks.")
    if schedules:
        say("\n".join(["", "Schedules:", *map(_line, schedules)]))


def _line(record: "Task | Schedule") -> str:
    from dotori.tasks import Schedule
    from dotori.tasks.requests import SECONDS

    start = f"{record.id}  {record.kind:<8}"
    if isinstance(record, Schedule):
        unit = next((unit for unit in "dhm" if record.every % SECONDS[unit] == 0), "s")
        due = f"{record.next_at.astimezone():%Y-%m-%d %H:%M:%S}"
        return f"{start} every {record.every / SECONDS[unit]:g}{unit}, next at {due}"
    detail = record.error.message if record.error else ""
    if (progress := record.progress) and not record.finished_at:
        total = "" if progress.total is None else f" of {progress.total:,}"
        detail = f"{progress.stage}: {progress.done:,}{total}"
    created = f"{record.created_at.astimezone():%Y-%m-%d %H:%M:%S}"
    return f"{start} {record.status:<10} {created}  {detail}".rstrip()
