"""What runs in a task's process."""

import logging
import os
import signal
import sys
import threading
import time
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any, Self

import orjson
from pydantic import BaseModel

import dotori
from dotori.model.errors import DotoriError, StorageError
from dotori.model.protocols import Progress
from dotori.store.locks import Lock, is_lost, lock_of
from dotori.store.tasks import Task, TaskError, TaskProgress, TaskStore
from dotori.tasks.attachments import Attachments
from dotori.tasks.kinds import Job, kind_named

REPORT_SECONDS = 0.5
INTERRUPTED = 130

log = logging.getLogger("dotori")


def begin() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The library's warnings are in the reports too, and would break up the server's JSON log.
    log.setLevel(logging.ERROR)


def main() -> None:
    begin()
    folder, id, network = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
    store, lock = TaskStore(folder), lock_of(folder, "tasks.worker")
    # The worker of a killed server may take a moment to notice. The lock ends with this process.
    lock.acquire()
    threading.Thread(target=_end_without, args=[lock], daemon=True).start()
    task = store.get(id)
    if task is None or task.status != "running":
        # Opening indexes whatever an attempt that was cut short had stored.
        dotori.open(folder, create=False).close()
        return
    try:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        _attempt(folder, task, store, allow_private=network == "private")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _end_without(lock: Lock) -> None:
    """Another machine is about to run the task again, and the two must not overlap."""
    while not is_lost(lock):
        time.sleep(REPORT_SECONDS)
    os._exit(1)


def _attempt(folder: Path, task: Task, store: TaskStore, allow_private: bool) -> None:
    try:
        with _Reporter(store, task.id) as progress:
            result = _run(folder, task, progress, allow_private)
    except DotoriError as error:
        store.finish(task.id, error=TaskError(code=error.code, message=str(error)))
    except Exception as error:
        log.exception("The task %s met a fault in Dotori.", task.id)
        message = f"A fault in Dotori ({type(error).__name__}). The server's log has the details."
        store.finish(task.id, error=TaskError(code="internal_error", message=message))
    else:
        store.finish(task.id, result)


def _run(folder: Path, task: Task, progress: Progress, allow_private: bool) -> Any:
    attachments = Attachments(folder)
    options = attachments.options_of(task)
    # From beside an upload, messages name it as its sender did.
    uploads = attachments.upload_folder(task.id)
    is_upload = task.kind == "load" and not task.local
    if is_upload:
        attachments.fetch(task.id)
    if is_upload and not uploads.is_dir():
        raise StorageError("The uploaded file is gone, since backups leave it out. Send it again.")
    with (
        dotori.open(folder, create=False, progress=progress) as collection,
        chdir(uploads if is_upload else "."),
    ):
        job = Job(collection, options, progress, allow_private, is_resumed=task.attempts > 1)
        report = kind_named(task.kind).run(job)
    flags = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    return orjson.loads(orjson.dumps(report, _as_json, flags))


def _as_json(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    return value._asdict() if hasattr(value, "_asdict") else str(value)


class _Reporter:
    """A `Progress` that costs the work nothing: a thread stores the latest call now and then."""

    def __init__(self, store: TaskStore, id: str) -> None:
        self._store = store
        self._id = id
        self._latest: tuple[str, int, int | None] | None = None
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._report, daemon=True)

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        self._latest = stage, done, total

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._thread.join()

    def _report(self) -> None:
        stored, has_ended = None, False
        while not has_ended:
            has_ended = self._ended.wait(REPORT_SECONDS)
            if (latest := self._latest) and latest != stored:
                stage, done, total = stored = latest
                with suppress(StorageError):
                    self._store.advance(self._id, TaskProgress(stage=stage, done=done, total=total))
