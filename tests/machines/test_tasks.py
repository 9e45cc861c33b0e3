import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from dotori.store.documents import DocumentStore
from dotori.tasks import Runner, TaskQueue, TaskRequest, UploadRequest
from tests.servers import eventually
from tests.tasks.scenery import processes_of


@pytest.fixture
def queue(here):
    with closing(TaskQueue(here)) as opened:
        yield opened


def finished(queue, task):
    eventually(lambda: queue.get(task.id).finished_at)
    return queue.get(task.id)


def crawl_of(site, **options):
    return TaskRequest(kind="crawl", options={"urls": site.url(), **options})


def test_an_upload_to_one_machine_is_loaded_by_another(here, there, queue):
    task = queue.upload(UploadRequest.of({"filename": "상품.csv"}), [b"id,title\n1,Desk\n"])
    assert not any(here.glob("tasks/*"))
    with Runner(there):
        assert finished(queue, task).result["added"] == 1
        eventually(lambda: not any(there.glob("tasks/*")))
    assert DocumentStore(here).get(["1"])["1"]["title"] == "Desk"


def test_of_two_machines_only_one_runs_each_task(here, there, queue):
    tasks = [queue.submit(TaskRequest(kind="rebuild")) for _ in range(3)]
    with Runner(here), Runner(there):
        ends = [finished(queue, task) for task in tasks]
    assert [(task.status, task.attempts) for task in ends] == [("succeeded", 1)] * 3


def test_another_machine_takes_over_a_task_with_its_secrets(here, there, queue, site):
    task = queue.submit(crawl_of(site, headers={"Cookie": "hunter2"}))
    run = f"""import pathlib, time; from dotori.tasks import Runner
with Runner(pathlib.Path({str(here)!r}), allow_private=True): time.sleep(600)"""
    with subprocess.Popen([sys.executable, "-c", run]) as first:
        try:
            eventually(site.reached.is_set)
            with Runner(there, allow_private=True):
                eventually(lambda: len(processes_of(task.id)) == 2)
                first.kill()
                eventually(lambda: queue.get(task.id).attempts == 2)
                site.release.set()
                task = finished(queue, task)
        finally:
            first.kill()
    assert (task.status, task.attempts) == ("succeeded", 2)
    assert len(list(DocumentStore(there).documents())) == site.PAGES
    assert {request.headers["Cookie"] for request in site.requests} == {"hunter2"}
    assert not any(here.parent.parent.rglob("secrets.json"))


def test_a_worker_that_is_cut_off_stops_by_itself(here, queue, site, cut_off):
    task = queue.submit(crawl_of(site))
    run = f"""import pathlib, time; from dotori.tasks import Runner
with Runner(pathlib.Path({str(here)!r}), allow_private=True): time.sleep(600)"""
    with subprocess.Popen([sys.executable, "-c", run]) as runner:
        try:
            eventually(site.reached.is_set)
            os.kill(runner.pid, signal.SIGSTOP)
            cut_off()
            eventually(lambda: not processes_of(task.id))
            os.kill(runner.pid, signal.SIGCONT)
            site.release.set()
            task = finished(queue, task)
        finally:
            runner.kill()
    assert (task.status, task.attempts) == ("succeeded", 2)
