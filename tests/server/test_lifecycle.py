"""Starting, stopping and failing. These need servers of their own."""

import json
import os
import random
import re
import resource
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from itertools import count

import httpx
import pytest

import dotori
from tests.servers import PATIENCE_SECONDS, Server, ids, refusal

DOCUMENTS = "/collections/shop/documents"
SEARCH = "/collections/shop/search"


def test_kill_9_loses_nothing_acknowledged_and_a_generated_key_is_shown_once(tmp_path):
    acknowledged, statuses = {}, set()

    def write(client, writer):
        with suppress(httpx.TransportError):
            for number in count():
                # Each batch adds new documents, and replaces one.
                batch = [{"id": f"{writer}-{number}-{row}", "text": "oak"} for row in range(20)]
                batch.append({"id": writer, "text": "oak"})
                if client.post(DOCUMENTS, json=[d | {"round": number} for d in batch]).is_success:
                    acknowledged.update({document["id"]: number for document in batch})

    def search(client):
        with suppress(httpx.TransportError):
            while True:
                statuses.add(client.post(SEARCH, json={"query": "oak"}).status_code)

    with ThreadPoolExecutor() as pool, Server(tmp_path / "shop", admin_key=None) as first:
        key = re.search(r"dotori_admin_\w+", first.output)[0]
        work = [pool.submit(write, first.client(key), writer) for writer in "abc"]
        work.append(pool.submit(search, first.client(key)))
        first.wait_for(lambda: len(acknowledged) > 600)
        first.kill()
        # They end when the workers have gone too, and the port is free.
        for each in work:
            each.result(PATIENCE_SECONDS)
    assert statuses == {200}

    port = first.url.rpartition(":")[2]
    with Server(tmp_path / "new", tmp_path / "shop", "--port", port, admin_key=None) as second:
        assert "dotori_admin_" not in second.output
        hits = (
            second.client(key).post(SEARCH, json={"query": "oak", "limit": 100_000}).json()["hits"]
        )
        found = {hit["id"]: hit["document"]["round"] for hit in hits}
        assert all(found[id] >= number for id, number in acknowledged.items())


def test_a_server_that_cannot_start_says_why(quick_cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in quick_cli("serve", "shop", "--port", taken.getsockname()[1]).stderr
    assert not (tmp_path / "shop").exists()
    assert "Rename one" in quick_cli("serve", "a/shop", "b/shop").stderr
    assert "not a host name" in quick_cli("serve", "shop", "--allow-host", "a.com,b.com").stderr


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    (place := tmp_path_factory.mktemp("lifecycle")).joinpath("scratch").mkdir()
    return place


@pytest.fixture(scope="module")
def server(place):
    options = "--workers", 2, "--rate-limit", 0.001
    with Server(place / "shop", *options, env={"TMPDIR": str(place / "scratch")}) as running:
        yield running


def two_workers(server, ask):
    """Ask on new connections until two processes have answered, and give their ids."""
    start = len(server.output)

    def both():
        ask({"Connection": "close"})
        lines = re.findall(r'(?m)^\{.*"request".*\}$', server.output[start:])
        pids = {json.loads(line)["pid"] for line in lines if "/search" in line}
        return len(pids) > 1 and pids

    return server.wait_for(both)


def test_workers_count_a_visitors_rate_together_and_spare_secret_keys(server):
    public, replies = server.client(server.create_key("shop", public=True)["key"]), []
    two_workers(server, lambda headers: replies.append(public.post(SEARCH, headers=headers)))
    assert replies[0].is_success
    assert {refusal(reply) for reply in replies[1:]} == {(429, "rate_limited")}
    assert int(replies[1].headers["Retry-After"]) > 0
    secret = server.client(server.create_key("shop")["key"])
    assert all(secret.post(SEARCH).is_success for _ in range(3))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It limits another process's files.")
def test_a_full_disk_is_a_clear_error_from_which_the_server_recovers(server, place):
    noise = random.Random(0)
    large = [{"id": f"large-{row}", "text": noise.randbytes(500).hex()} for row in range(1_000)]
    server.admin.post(DOCUMENTS, json=[{"id": "before", "text": "oak"}])
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (500_000, usual[1]))
    try:
        assert refusal(reply := server.admin.post(DOCUMENTS, json=large)) == (507, "storage_error")
        assert "free space" in reply.text
        assert ids(server.admin.post(SEARCH)) == ["before"]
        with dotori.open(place / "shop") as shop:
            assert len(shop) == 1
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    assert server.admin.post(DOCUMENTS, json=large).json()["written"] == 1_000


def test_a_dead_worker_is_replaced(server):
    def search(headers):
        # A connection may be lost with the worker that had accepted it.
        with suppress(httpx.TransportError):
            server.admin.post(SEARCH, headers=headers).raise_for_status()

    survivor, victim, *_ = two_workers(server, search)
    os.kill(victim, signal.SIGKILL)
    assert server.wait_for(lambda: two_workers(server, search) - {survivor, victim})


def test_a_shutdown_finishes_the_requests_under_way(server, place):
    """It comes last, since it ends the server."""
    stopping = threading.Event()

    def slow_body():
        yield b'[{"id": "1"},'
        stopping.wait(PATIENCE_SECONDS)
        yield b'{"id": "2"}]'

    idle = HTTPConnection("127.0.0.1", server.admin.base_url.port, PATIENCE_SECONDS)
    with closing(idle), ThreadPoolExecutor() as pool:
        idle.request("GET", "/health")
        idle.getresponse().read()
        write = pool.submit(server.client(server.admin_key).post, DOCUMENTS, content=slow_body())
        server.wait_for(lambda: list(place.glob("scratch/**/body.json")))
        server.process.terminate()
        assert idle.sock.recv(1) == b""
        stopping.set()
        assert write.result().json()["written"] == 2
    assert server.process.wait(PATIENCE_SECONDS) == 0
    assert list(place.glob("scratch/*")) == []
