"""Run a collection's tasks in order, each in a process of its own."""

import logging
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import Timeout

from dotori.store.cluster import is_clustered
from dotori.store.locks import lock_of
from dotori.store.tasks import Task, TaskError, TaskStore
from dotori.tasks.attachments import Attachments
from dotori.tasks.child import Child

POLL_SECONDS = 0.1
RETRY_SECONDS = 5.0
TIDY_SECONDS = 3_600.0
MAX_CRASHES = 5

log = logging.getLogger(__name__)


class Runner:
    """Several processes may each start one. One leads, and another takes over if it dies."""

    def __init__(self, folder: Path, *, allow_private: bool = False) -> None:
        self._folder = folder.absolute()
        self._allow_private = allow_private
        self._store = TaskStore(self._folder)
        self._attachments = Attachments(self._folder)
        self._lead = lock_of(self._folder, "tasks")
        self._child: Child | None = None
        self._helper: Child | None = None
        self._tidy_at = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="dotori-tasks", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        """A task that is under way goes back to the head of the queue."""
        self._stopping.set()
        self._thread.join()
        self._store.close()

    def _run(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            try:
                leads = self._take_lead()
                self._help(None if leads else self._crawl_under_way())
                if leads:
                    self._step()
                pause = POLL_SECONDS if leads else 5 * POLL_SECONDS
            except Exception:
                # A full disk, for one, must not end the runner for good.
                log.exception("The tasks of %s cannot run for now.", self._folder.name)
                pause = RETRY_SECONDS
        try:
            self._help(None)
            if self._child:
                self._child.close()
                if self._lead.is_locked:
                    self._store.interrupt(self._child.task.id, crashed=False)
        finally:
            self._lead.release()

    def _take_lead(self) -> bool:
        if not self._lead.is_locked:
            # On a cluster the lead can be lost, and then the task is another machine's.
            if self._child:
                self._child.close()
                self._child = None
            self._lead.release()
            with suppress(Timeout):
                self._lead.acquire(blocking=False)
        return self._lead.is_locked

    def _crawl_under_way(self) -> Task | None:
        active = self._store.active() if is_clustered(self._folder) else []
        return next((task for task in active if task.kind == "crawl"), None)

    def _help(self, crawl: Task | None) -> None:
        if self._helper and not (crawl and crawl.id == self._helper.task.id):
            self._helper.close()
            self._helper = None
        if crawl and not self._helper:
            self._helper = Child(self._folder, crawl, self._allow_private, helps=True)

    def _step(self) -> None:
        self._store.enqueue_due(time.time())
        if self._child:
            self._watch(self._child)
            return
        for abandoned in self._store.active():
            self._settle(abandoned, "the server was killed")
        if time.monotonic() >= self._tidy_at:
            self._tidy()
        if task := self._store.start_next():
            self._child = Child(self._folder, task, self._allow_private)
            self._log(task)

    def _watch(self, child: Child) -> None:
        if (status := child.exit_status) is None:
            if any(task.status == "cancelling" for task in self._store.active()):
                child.cancel()
            return
        child.close()
        self._child = None
        if child.task.finished_at:
            return
        cause = f"it got signal {-status}" if status < 0 else f"it exited with status {status}"
        task = self._settle(self._store.get(child.task.id) or child.task, cause)
        if status != 0 and task.finished_at:
            # No further attempt will index what this one stored, so one more process does.
            self._child = Child(self._folder, task, allow_private=False)

    def _settle(self, task: Task, cause: str) -> Task:
        """Deal with a task whose process is gone, whether or not it recorded an outcome."""
        if task.status == "running" and task.crashes + 1 >= MAX_CRASHES:
            message = (
                f"The task's process died {MAX_CRASHES} times; the last time, {cause}. "
                "Check the log, and that the machine has enough memory. Then submit it again."
            )
            self._store.finish(task.id, error=TaskError(code="task_crashed", message=message))
        self._store.interrupt(task.id, crashed=True)
        self._log(task := self._store.get(task.id) or task)
        if (owner := task.schedule or task.id) not in self._store.ids_in_use():
            self._attachments.discard(owner)
        self._store.expire(time.time())
        return task

    def _tidy(self) -> None:
        self._tidy_at = time.monotonic() + TIDY_SECONDS
        self._store.expire(time.time())
        self._attachments.sweep(self._store.ids_in_use())

    def _log(self, task: Task) -> None:
        level = logging.WARNING if task.error else logging.INFO
        status = f"{task.status}: {task.error.message}" if task.error else f"{task.status}."
        log.log(level, "%s: %s task %s %s", self._folder.name, task.kind, task.id, status)
