"""Starting, stopping and failing. Each test has a server of its own."""

import json
import os
import random
import re
import resource
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest

import dotori
from tests.servers import Server, ids, refusal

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
            each.result(timeout=60)
    assert statuses == {200}

    port = first.url.rpartition(":")[2]
    with Server(tmp_path / "new", tmp_path / "shop", "--port", port, admin_key=None) as second:
        assert "dotori_admin_" not in second.output
        hits = (
            second.client(key).post(SEARCH, json={"query": "oak", "limit": 100_000}).json()["hits"]
        )
        found = {hit["id"]: hit["document"]["round"] for hit in hits}
        assert all(found[id] >= number for id, number in acknowledged.items())


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It limits another process's files.")
def test_a_full_disk_is_a_clear_error_from_which_the_server_recovers(tmp_path):
    noise = random.Random(0)
    large = [{"id": f"large-{row}", "text": noise.randbytes(500).hex()} for row in range(1_000)]
    with Server(tmp_path / "shop") as server:
        server.admin.post(DOCUMENTS, json=[{"id": "before", "text": "oak"}])
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (500_000, usual[1]))
        reply = server.admin.post(DOCUMENTS, json=large)
        assert refusal(reply) == (507, "storage_error")
        assert "free space" in reply.text
        assert ids(server.admin.post(SEARCH)) == ["before"]
        with dotori.open(tmp_path / "shop") as shop:
            assert len(shop) == 1
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        assert server.admin.post(DOCUMENTS, json=large).json()["written"] == 1_000


def test_a_dead_worker_is_replaced_and_a_shutdown_finishes_the_requests_under_way(tmp_path):
    stopping = threading.Event()

    def slow_body():
        yield b'[{"id": "1"},'
        stopping.wait()
        yield b'{"id": "2"}]'

    (scratch := tmp_path / "scratch").mkdir()
    with Server(tmp_path / "shop", env={"TMPDIR": str(scratch)}) as server:
        line = server.wait_for(lambda: re.search(r'.*"/ready".*\n', server.output))
        os.kill(json.loads(line[0])["pid"], signal.SIGKILL)
        assert server.client().get("/health").is_success

        with ThreadPoolExecutor() as pool:
            client = server.client(server.admin_key)
            write = pool.submit(client.post, DOCUMENTS, content=slow_body())
            server.wait_for(lambda: list(scratch.rglob("body.json")))
            server.process.terminate()
            time.sleep(1.5)
            stopping.set()
            assert write.result().json()["written"] == 2
        assert server.process.wait(60) == 0
    assert list(scratch.iterdir()) == []


def test_workers_count_a_visitors_rate_together_and_spare_secret_keys(tmp_path):
    with Server(tmp_path / "shop", "--workers", 2, "--rate-limit", 0.001) as server:
        public = server.client(server.create_key("shop", public=True)["key"])
        replies = [public.post(SEARCH, headers={"Connection": "close"}) for _ in range(30)]
        assert replies[0].is_success
        assert {refusal(reply) for reply in replies[1:]} == {(429, "rate_limited")}
        assert int(replies[1].headers["Retry-After"]) > 0
        secret = server.client(server.create_key("shop")["key"])
        assert all(secret.post(SEARCH).is_success for _ in range(3))


def test_a_server_that_cannot_start_says_why(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli("serve", "shop", "--port", taken.getsockname()[1]).stderr
    assert not (tmp_path / "shop").exists()
    assert "Rename one" in cli("serve", "a/shop", "b/shop").stderr
