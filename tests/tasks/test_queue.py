import os
import time
from zipfile import ZipFile

import pytest

from dotori.model.errors import InvalidRequest, LimitExceeded, NotFound
from dotori.store import tasks as stored
from dotori.tasks import ScheduleRequest, TaskListRequest, TaskRequest, UploadRequest
from dotori.tasks.attachments import Attachments

REBUILD = TaskRequest(kind="rebuild")
HOUR = 3_600


def listed(queue, **wanted):
    return queue.latest(TaskListRequest.of({"limit": 1_000, **wanted}))


def finish_next(store):
    store.finish((task := store.start_next()).id)
    return task


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("crwal", {}, 'Did you mean "crawl"'),
        ("crawl", {}, "urls: Field required"),
        ("crawl", {"urls": "http://127.0.0.1:1/", "max_page": 5}, 'Did you mean "max_pages"'),
        ("crawl", {"urls": "file:///srv/site/"}, "not a web address"),
        ("crawl", {"urls": "http://127.0.0.1:1/", "max_pages": 10**30}, "cannot be stored"),
        ("rebuild", {"fast": True}, '"fast" is unknown'),
        ("load", {"source": "shop.csv"}, "names a path on the server"),
        ("embed", {"model": "."}, "names a path on the server"),
        ("backup", {"target": "elsewhere"}, "names a path on the server"),
    ],
)
def test_a_bad_task_is_refused_at_submission(queue, kind, options, cause):
    with pytest.raises(InvalidRequest, match=cause):
        queue.submit(TaskRequest(kind=kind, options=options))
    assert listed(queue) == []


def test_a_local_path_is_kept_whole(local_queue, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task = local_queue.submit(TaskRequest(kind="load", options={"source": "shop.csv"}))
    assert task.options == {"source": [str(tmp_path / "shop.csv")]}


def test_a_secret_is_in_no_reply_or_backup_and_goes_with_its_task(queue, collection):
    options = {"urls": "http://127.0.0.1:1/", "headers": {"Cookie": "hunter2"}}
    task = queue.submit(TaskRequest(kind="crawl", options=options))
    schedule = queue.schedule(ScheduleRequest(kind="crawl", options=options, every=60))
    assert task.options["headers"] == schedule.options["headers"] == {"Cookie": "**********"}
    with ZipFile(collection.backup().path) as archive:
        assert not any(b"hunter2" in archive.read(name) for name in archive.namelist())
    queue.cancel(task.id)
    queue.unschedule(schedule.id)
    assert list((collection.folder / "tasks").iterdir()) == []


@pytest.mark.parametrize("name", ["", "..", "../a.csv", "a\0.csv", "가" * 90 + ".csv", "a.pdf"])
def test_an_upload_needs_the_plain_name_of_a_table(queue, collection, name):
    with pytest.raises(InvalidRequest):
        queue.upload(UploadRequest.of({"filename": name}), [b"id\n1\n"])
    assert list(collection.folder.glob("tasks/*")) == []


def test_an_upload_that_breaks_off_leaves_nothing(queue, collection):
    def content():
        yield b"id\n1\n"
        raise LimitExceeded("too large")

    with pytest.raises(LimitExceeded):
        queue.upload(UploadRequest.of({"filename": "a.csv"}), content())
    assert (listed(queue), list(collection.folder.glob("tasks/*"))) == ([], [])


def test_only_old_files_of_no_task_are_swept(queue, store, collection):
    attachments = Attachments(collection.folder)
    waiting = queue.upload(UploadRequest.of({"filename": "a.csv"}), [b"id\n1\n"])
    attachments.save_upload("a" * 12, "abandoned.csv", [b"id"])
    for path in (collection.folder / "tasks").rglob("*"):
        os.utime(path, (0, 0))
    attachments.save_upload("b" * 12, "arriving.csv", [b"id"])
    attachments.sweep(store.ids_in_use())
    assert {path.name for path in collection.folder.glob("tasks/*")} == {waiting.id, "b" * 12}


def test_tasks_start_in_order_and_an_interrupted_one_keeps_its_turn(queue, store):
    first, second, third = (queue.submit(REBUILD) for _ in range(3))
    assert queue.cancel(second.id).status == "cancelled"
    store.interrupt(store.start_next().id, crashed=False)
    started = [finish_next(store) for _ in range(2)]
    assert [(task.id, task.attempts) for task in started] == [(first.id, 2), (third.id, 1)]
    assert queue.cancel(first.id).status == "succeeded"
    assert [task.id for task in listed(queue, status="succeeded")] == [third.id, first.id]


def test_a_cancellation_outlasts_a_crash(queue, store):
    task = queue.submit(REBUILD)
    store.start_next()
    assert queue.cancel(task.id).status == "cancelling"
    store.interrupt(task.id, crashed=True)
    assert (queue.get(task.id).status, store.start_next()) == ("cancelled", None)


def test_a_full_queue_refuses_more(queue, monkeypatch):
    monkeypatch.setattr(stored, "MAX_WAITING", 1)
    queue.submit(REBUILD)
    with pytest.raises(LimitExceeded):
        queue.submit(REBUILD)


@pytest.mark.parametrize(
    ("every", "seconds"), [(90, 90), ("90", 90), ("15m", 900), ("1.5 hours", 5_400), ("1d", 86_400)]
)
def test_an_interval_is_seconds_or_has_a_unit(every, seconds):
    assert ScheduleRequest.of({"kind": "backup", "every": every}).every == seconds


@pytest.mark.parametrize("every", [0, -1, True, "soon", "500ms", "1M", "1 month", "999d"])
def test_an_unclear_interval_is_refused(every):
    with pytest.raises(InvalidRequest, match="every"):
        ScheduleRequest.of({"kind": "backup", "every": every})


def test_a_schedule_neither_overlaps_nor_piles_up_nor_drifts(queue, store):
    start = queue.schedule(ScheduleRequest(kind="rebuild", every="1h")).next_at.timestamp()

    def tasks_after(hours):
        store.enqueue_due(start + hours * HOUR + 1)
        return len(listed(queue))

    assert tasks_after(0) == 1
    running = store.start_next()
    assert tasks_after(1) == 1
    store.finish(running.id)
    assert tasks_after(1.5) == 1
    assert tasks_after(50.5) == 2
    finish_next(store)
    assert tasks_after(50.9) == 2
    assert queue.schedules()[0].next_at.timestamp() == pytest.approx(start + 51 * HOUR, abs=0.01)


def test_removing_a_schedule_cancels_its_waiting_task(queue, store):
    schedule = queue.schedule(ScheduleRequest(kind="rebuild", every=1))
    store.enqueue_due(time.time())
    queue.unschedule(schedule.id)
    store.enqueue_due(time.time() + HOUR)
    assert [(task.schedule, task.status) for task in listed(queue)] == [(schedule.id, "cancelled")]
    with pytest.raises(NotFound):
        queue.unschedule(schedule.id)


def test_finished_tasks_expire_and_a_schedule_crowds_out_only_its_own(queue, store):
    single = queue.submit(REBUILD)
    finish_next(store)
    queue.schedule(ScheduleRequest(kind="rebuild", every=1))
    for turn in range(stored.KEPT_PER_SCHEDULE + 3):
        store.enqueue_due(time.time() + 2 * turn)
        finish_next(store)
    waiting = queue.submit(REBUILD)
    store.expire(time.time())
    assert len(listed(queue)) == stored.KEPT_PER_SCHEDULE + 2
    store.expire(time.time() + stored.KEPT_SECONDS)
    assert listed(queue) == [waiting]
    with pytest.raises(NotFound, match="expire"):
        queue.get(single.id)
