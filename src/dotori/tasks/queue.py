"""A collection's tasks and schedules, as callers see them. A `Runner` does the work."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import SecretStr

from dotori.model.errors import InvalidRequest, NotFound
from dotori.store.tasks import Schedule, Task, TaskStore, Work, new_id
from dotori.tables import is_table
from dotori.tasks.attachments import Attachments
from dotori.tasks.kinds import kind_named
from dotori.tasks.options import stored
from dotori.tasks.requests import ScheduleRequest, TaskListRequest, TaskRequest, UploadRequest


class TaskQueue:
    """`local` callers are on this machine, so they may name its files and private addresses."""

    def __init__(self, folder: Path, *, local: bool = False) -> None:
        self._local = local
        self._store = TaskStore(folder)
        self._attachments = Attachments(folder)

    def submit(self, request: TaskRequest) -> Task:
        with self._attaching() as id:
            return self._store.add(self._checked(id, request))

    def upload(self, request: UploadRequest, content: Iterable[bytes]) -> Task:
        """Keep a file of records, and submit the task that loads it."""
        name = request.filename
        options = request.model_dump(mode="json", exclude={"filename"}, exclude_defaults=True)
        with self._attaching() as id:
            path = self._attachments.save_upload(id, name, content)
            if not (request.format or is_table(path)):
                raise InvalidRequest(
                    f"{name} is not named as a file of records. Upload CSV, TSV, JSON, JSON Lines, "
                    'Parquet or Excel, under its own name or with "format".'
                )
            return self._store.add(Work(id=id, kind="load", options={"source": name, **options}))

    def get(self, id: str) -> Task:
        if task := self._store.get(id):
            return task
        raise NotFound(f"There is no task {id!r:.60}. Finished ones expire after a week.")

    def latest(self, request: TaskListRequest) -> list[Task]:
        if request.kind is not None:
            kind_named(request.kind)
        return self._store.latest(request.limit, request.offset, request.status, request.kind)

    def cancel(self, id: str) -> Task:
        """What the task has written so far stays. One that has finished is left as it is."""
        self._store.cancel(id)
        if (task := self.get(id)).finished_at:
            self._attachments.discard(task.id)
        return task

    def schedule(self, request: ScheduleRequest) -> Schedule:
        """Its first task is due at once."""
        options = {**kind_named(request.kind).unattended, **request.options}
        request = request.model_copy(update={"options": options})
        with self._attaching() as id:
            return self._store.add_schedule(self._checked(id, request), request.every)

    def schedules(self) -> list[Schedule]:
        return self._store.schedules()

    def unschedule(self, id: str) -> Schedule:
        """Its waiting task is cancelled, and its running task goes on."""
        if not (schedule := self._store.remove_schedule(id)):
            raise NotFound(f"There is no schedule {id!r:.60}. List the schedules for their ids.")
        if id not in self._store.ids_in_use():
            self._attachments.discard(schedule.id)
        return schedule

    def close(self) -> None:
        self._store.close()

    def _checked(self, id: str, request: TaskRequest) -> Work:
        checked = kind_named(request.kind).request.of(request.options)
        shown = stored(checked, self._local)
        whole = stored(checked, self._local, SecretStr.get_secret_value)
        if has_secrets := whole != shown:
            self._attachments.save_secrets(id, whole)
        return Work(
            id=id, kind=request.kind, options=shown, local=self._local, has_secrets=has_secrets
        )

    @contextmanager
    def _attaching(self) -> Iterator[str]:
        """A new id. Its files are saved before its row is, and discarded if that fails."""
        id = new_id()
        try:
            yield id
        except BaseException:
            self._attachments.discard(id)
            raise
        self._attachments.evict(id)
