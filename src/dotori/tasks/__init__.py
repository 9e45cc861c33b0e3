"""Long work that outlives a request, and a restart."""

from dotori.store.tasks import Schedule, Task
from dotori.tasks.queue import TaskQueue
from dotori.tasks.requests import ScheduleRequest, TaskListRequest, TaskRequest, UploadRequest
from dotori.tasks.runner import Runner

__all__ = [
    "Runner",
    "Schedule",
    "ScheduleRequest",
    "Task",
    "TaskListRequest",
    "TaskQueue",
    "TaskRequest",
    "UploadRequest",
]
