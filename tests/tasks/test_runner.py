import os
import signal
import sys
from contextlib import closing

import pytest
from filelock import FileLock

import dotori
from dotori.model.documents import encode
from dotori.store.documents import DocumentStore
from dotori.tasks import (
    Runner,
    ScheduleRequest,
    TaskListRequest,
    TaskQueue,
    TaskRequest,
    UploadRequest,
    child,
    runner,
)
from tests.servers import eventually
from tests.tasks.scenery import processes_of

linux = pytest.mark.skipif(sys.platform != "linux", reason="It finds processes in /proc.")


def finished(queue, task):
    eventually(lambda: queue.get(task.id).finished_at)
    return queue.get(task.id)


def crawl_of(site, **options):
    return TaskRequest(kind="crawl", options={"urls": site.url(), **options})


def test_a_task_that_fails_says_why_and_the_next_one_runs(collection, queue):
    bad = queue.upload(UploadRequest.of({"filename": "dates.csv"}), [b"id,day\n1,01/02/2024\n"])
    good = queue.upload(
        UploadRequest.of({"filename": "상품.csv", "id_field": "ref"}),
        [b"ref,title\n1,Desk\n", b"2,Lamp,red\n"],
    )
    with Runner(collection.folder):
        bad, good = finished(queue, bad), finished(queue, good)
        eventually(lambda: not any(collection.folder.glob("tasks/*")))
    assert (bad.status, bad.error.code) == ("failed", "unreadable_file")
    assert bad.error.message.startswith("dates.csv")
    assert (good.status, good.result["added"]) == ("succeeded", 1)
    assert good.result["problems"][0]["place"] == "상품.csv, row 3"
    assert collection.search("desk").total == 1


def test_an_embed_task_turns_on_search_by_meaning(collection, queue):
    collection.add([{"id": "1", "title": "Desk", "v": [1, 0]}, {"id": "2", "v": [0, 1]}])
    task = queue.submit(TaskRequest(kind="embed", options={"vector_field": "v"}))
    with Runner(collection.folder):
        task = finished(queue, task)
    assert (task.status, task.error) == ("succeeded", None)
    assert collection.settings.semantic.vector_field == "v"


def test_what_a_train_task_learns_is_served_and_backed_up(collection, queue, tmp_path):
    collection.add({"id": item} for item in range(20))
    collection.track(
        {"user": user, "item": (user + step) % 20} for user in range(30) for step in range(4)
    )
    train, backup = (queue.submit(TaskRequest(kind=kind)) for kind in ("train", "backup"))
    with Runner(collection.folder):
        train, backup = finished(queue, train), finished(queue, backup)
    assert (train.error, train.result["events"], train.result["version"]) == (None, 120, 1)
    dotori.restore(tmp_path / "copy", backup.result["path"])
    with dotori.open(tmp_path / "copy") as copy:
        served, restored = (
            [hit.id for hit in each.recommend(history=["1", "2"], strategy="item_knn").hits]
            for each in (collection, copy)
        )
    assert restored == served != []


@linux
def test_a_killed_task_resumes_at_low_priority_with_its_secrets(collection, local_queue, site):
    task = local_queue.submit(crawl_of(site, headers={"Cookie": "hunter2"}, resume=False))
    with Runner(collection.folder):
        eventually(lambda: len(collection) == site.PAGES - 1 and site.reached.is_set())
        assert eventually(lambda: local_queue.get(task.id).progress).stage == "Crawling"
        [process] = processes_of(task.id)
        assert os.getpriority(os.PRIO_PROCESS, process) == min(os.nice(0) + child.NICENESS, 19)
        os.kill(process, signal.SIGKILL)
        site.release.set()
        task = finished(local_queue, task)
    assert (task.status, task.attempts, task.result["resumed"]) == ("succeeded", 2, True)
    assert (len(collection), site.fetched().count("/a")) == (site.PAGES, 1)
    assert {request.headers["Cookie"] for request in site.requests} == {"hunter2"}


@linux
def test_a_task_that_keeps_dying_fails(collection, queue, monkeypatch):
    monkeypatch.setattr(runner, "MAX_CRASHES", 2)
    task = queue.submit(TaskRequest(kind="rebuild"))
    with Runner(collection.folder):
        for attempt in (1, 2):
            eventually(lambda attempt=attempt: queue.get(task.id).attempts == attempt)
            os.kill(*eventually(lambda: processes_of(task.id)), signal.SIGKILL)
        task = finished(queue, task)
    assert (task.status, task.error.code) == ("failed", "task_crashed")
    assert "signal 9" in task.error.message


@linux
def test_a_task_that_does_not_heed_its_cancellation_is_killed(collection, queue, monkeypatch):
    monkeypatch.setattr(child, "CANCEL_SECONDS", 0.1)
    task = queue.submit(TaskRequest(kind="rebuild"))
    with Runner(collection.folder):
        os.kill(*eventually(lambda: processes_of(task.id)), signal.SIGSTOP)
        queue.cancel(task.id)
        assert finished(queue, task).status == "cancelled"
        eventually(lambda: not processes_of(task.id))


def test_what_a_cancelled_task_had_stored_becomes_searchable(collection, local_queue, site):
    task = local_queue.submit(crawl_of(site))
    with Runner(collection.folder), closing(DocumentStore(collection.folder)) as store:
        eventually(lambda: len(collection) == site.PAGES - 1 and site.reached.is_set())
        with FileLock(collection.folder / "index.write.lock"):
            store.put([encode({"id": "unindexed", "title": "Desk"})])
        local_queue.cancel(task.id)
        assert finished(local_queue, task).status == "cancelled"
        assert eventually(lambda: collection.search("desk").total) == 1
    assert len(collection) == site.PAGES


def test_one_of_two_runners_leads_and_the_other_takes_over(collection, queue, site):
    task = queue.submit(crawl_of(site))
    first = Runner(collection.folder, allow_private=True).__enter__()
    eventually(lambda: queue.get(task.id).attempts)
    with Runner(collection.folder, allow_private=True):
        eventually(site.reached.is_set)
        attempts = queue.get(task.id).attempts
        first.__exit__()
        site.release.set()
        task = finished(queue, task)
    assert (attempts, task.attempts, task.crashes, task.status) == (1, 2, 0, "succeeded")


def test_a_restored_schedule_does_not_crawl_without_its_secrets(
    collection, local_queue, site, tmp_path
):
    options = {"urls": site.url(), "headers": {"Cookie": "hunter2"}}
    local_queue.schedule(ScheduleRequest(kind="crawl", options=options, every="1d"))
    dotori.restore(copy := tmp_path / "copy", collection.backup().path)
    queue = TaskQueue(copy)
    with Runner(copy):
        [task] = eventually(lambda: queue.latest(TaskListRequest(status="failed")))
    queue.close()
    assert ("Schedule it again" in task.error.message, site.requests) == (True, [])
