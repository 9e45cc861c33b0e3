"""Long work, and its schedules. The routes keep the queue, and the runners do the work."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import Query, Request
from pydantic import BaseModel

from dotori.server.access.caller import Caller
from dotori.server.access.guards import Manager
from dotori.server.bodies import FILE_BODY, refuse_form, spooled
from dotori.server.routing import new_router
from dotori.tasks import (
    Schedule,
    ScheduleRequest,
    Task,
    TaskListRequest,
    TaskQueue,
    TaskRequest,
    UploadRequest,
)

router = new_router("Tasks")


class Tasks(BaseModel):
    tasks: list[Task]


class Schedules(BaseModel):
    schedules: list[Schedule]


@router.post("/tasks", status_code=202)
def submit_task(caller: Manager, request: TaskRequest) -> Task:
    """Queue a task. It is durable from now on."""
    with _queue(caller) as queue:
        return queue.submit(request)


@router.post("/uploads", status_code=202, openapi_extra=FILE_BODY)
async def upload_file(
    caller: Manager, options: Annotated[UploadRequest, Query()], request: Request
) -> Task:
    """Queue a task that loads the body, which is a file of records."""
    refuse_form(request)
    async with spooled(request, "upload") as path:
        return await anyio.to_thread.run_sync(_upload, caller, options, path)


@router.get("/tasks")
def list_tasks(caller: Manager, request: Annotated[TaskListRequest, Query()]) -> Tasks:
    """The latest first, without their results."""
    with _queue(caller) as queue:
        return Tasks(tasks=queue.latest(request))


@router.get("/tasks/{id}")
def get_task(caller: Manager, id: str) -> Task:
    with _queue(caller) as queue:
        return queue.get(id)


@router.post("/tasks/{id}/cancel")
def cancel_task(caller: Manager, id: str) -> Task:
    """What the task has written so far stays. One that has finished is left as it is."""
    with _queue(caller) as queue:
        return queue.cancel(id)


@router.post("/schedules", status_code=201)
def create_schedule(caller: Manager, request: ScheduleRequest) -> Schedule:
    """Run a task now, and again at each interval."""
    with _queue(caller) as queue:
        return queue.schedule(request)


@router.get("/schedules")
def list_schedules(caller: Manager) -> Schedules:
    with _queue(caller) as queue:
        return Schedules(schedules=queue.schedules())


@router.delete("/schedules/{id}", status_code=204)
def delete_schedule(caller: Manager, id: str) -> None:
    """Its waiting task is cancelled, and its running task goes on."""
    with _queue(caller) as queue:
        queue.unschedule(id)


def _queue(caller: Caller) -> closing[TaskQueue]:
    return closing(TaskQueue(caller.collection.folder))


def _upload(caller: Caller, request: UploadRequest, path: Path) -> Task:
    with _queue(caller) as queue, path.open("rb") as file:
        return queue.upload(request, iter(partial(file.read, 2**20), b""))
