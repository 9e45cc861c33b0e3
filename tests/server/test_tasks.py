import gzip
import sys
from contextlib import closing

import pytest

from dotori.tasks import TaskQueue, TaskRequest
from tests.servers import Server, eventually
from tests.tasks.scenery import HeldSite, processes_of

TASKS = "/collections/jobs/tasks"
SCHEDULES = "/collections/jobs/schedules"
SETTINGS = "/collections/jobs/settings"
UPLOADS = "/collections/jobs/uploads"

linux = pytest.mark.skipif(sys.platform != "linux", reason="It finds processes in /proc.")


@pytest.fixture
def site():
    with closing(HeldSite()) as started:
        yield started


def submit(server, kind, **options):
    reply = server.admin.post(TASKS, json={"kind": kind, "options": options})
    assert reply.status_code == 202, reply.text
    return reply.json()


def state(server, task):
    return server.admin.get(f"{TASKS}/{task['id']}").json()


def finished(server, task):
    server.wait_for(lambda: state(server, task)["finished_at"])
    return state(server, task)


def total(server, query=""):
    return server.admin.post("/collections/jobs/search", json={"query": query}).json()["total"]


def test_an_upload_is_loaded_and_reports_its_bad_rows(server):
    rows = "코드,상품명,재고\n007,노트북,1\n008,책상,2,빨강\n".encode("cp949")
    query = {"filename": "상품.csv.gz", "id_field": "코드", "text_fields": ["재고"]}
    reply = server.admin.post(UPLOADS, params=query, content=gzip.compress(rows))
    assert (reply.status_code, reply.json()["status"]) == (202, "queued")
    task = finished(server, reply.json())
    assert (task["status"], task["result"]["added"]) == ("succeeded", 1)
    assert task["result"]["problems"][0]["place"] == "상품.csv.gz, row 3"
    assert total(server, "노트북") == 1
    [listed] = server.admin.get(TASKS, params={"kind": "load", "limit": 1}).json()["tasks"]
    assert listed == task | {"result": None}


def test_a_crawl_cannot_reach_a_private_address_by_default(server, site):
    task = finished(server, submit(server, "crawl", urls=[site.url()]))
    assert (task["status"], task["error"]["code"], site.requests) == ("failed", "crawl_failed", [])
    assert "private address" in task["error"]["message"]
    assert "--allow-private-crawls" in task["error"]["message"]


def test_a_schedule_repeats_until_it_is_deleted(server):
    schedule = server.admin.post(SCHEDULES, json={"kind": "rebuild", "every": "1s"}).json()

    def statuses():
        tasks = server.admin.get(TASKS).json()["tasks"]
        return [task["status"] for task in tasks if task["schedule"] == schedule["id"]]

    server.wait_for(lambda: "succeeded" in statuses()[1:])
    assert server.admin.delete(f"{SCHEDULES}/{schedule['id']}").status_code == 204
    assert server.admin.get(SCHEDULES).json() == {"schedules": []}


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        (
            "POST",
            TASKS,
            {"kind": "crawl", "options": {"urls": "file:///site/"}},
            400,
            "web address",
        ),
        ("POST", TASKS, {"kind": "load", "options": {"source": "a.csv"}}, 400, "upload it"),
        ("POST", TASKS, {"kind": "backup", "options": {"target": "b"}}, 400, "on the server"),
        ("POST", TASKS, {"kind": "embed", "options": {"reranker": "."}}, 400, "on the server"),
        ("PATCH", SETTINGS, {"semantic": {"model": "."}}, 400, "on the server"),
        ("PATCH", SETTINGS, {"semantic": {"reranker": "/absent"}}, 400, "on the server"),
        ("POST", TASKS, {"kind": "rebuild", "local": True}, 400, '"local" is unknown'),
        ("POST", SCHEDULES, {"kind": "rebuild", "every": "often"}, 400, '"15m"'),
        ("POST", f"{UPLOADS}?filename=../a.csv", {}, 400, "plain file name"),
        ("POST", UPLOADS, {}, 400, "filename"),
        ("GET", f"{TASKS}?status=done", None, 400, "succeeded"),
        ("GET", f"{TASKS}/none", None, 404, "no task"),
        ("POST", f"{TASKS}/none/cancel", None, 404, "no task"),
        ("DELETE", f"{SCHEDULES}/none", None, 404, "no schedule"),
    ],
)
def test_a_bad_request_is_told_why(server, method, path, body, status, cause):
    reply = server.admin.request(method, path, json=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]["message"]


@linux
def test_a_crawl_outlives_a_kill_and_a_shutdown_and_leaves_no_process(tmp_path, site):
    arguments = tmp_path / "jobs", "--allow-private-crawls"
    with Server(*arguments) as server:
        task = submit(server, "crawl", urls=[site.url()], headers={"Cookie": "hunter2"})
        server.wait_for(site.reached.is_set)
        assert len(processes_of(task["id"])) == 1
        server.kill()
        eventually(lambda: not processes_of(task["id"]))
    site.reached.clear()
    with Server(*arguments) as server:
        server.wait_for(site.reached.is_set)
        assert "hunter2" not in str(state(server, task)) + server.output
        assert (server.stop(), processes_of(task["id"])) == (0, [])
    assert site.requests[-1].headers["Cookie"] == "hunter2"
    with closing(TaskQueue(tmp_path / "jobs")) as queue:
        left = queue.get(task["id"])
    assert (left.status, left.attempts, left.crashes) == ("queued", 2, 1)


def test_a_cancelled_crawl_lets_the_next_task_run(server, home, site):
    logged = len(server.output)
    with closing(TaskQueue(home / "jobs", local=True)) as queue:
        crawl = dict(queue.submit(TaskRequest(kind="crawl", options={"urls": site.url()})))
    rebuild = submit(server, "rebuild")
    server.wait_for(site.reached.is_set)
    assert state(server, rebuild)["status"] == "queued"
    assert server.admin.post(f"{TASKS}/{crawl['id']}/cancel").json()["status"] == "cancelling"
    assert finished(server, rebuild)["status"] == "succeeded"
    assert state(server, crawl)["status"] == "cancelled"
    assert "Traceback" not in server.output[logged:]
