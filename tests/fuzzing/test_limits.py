import subprocess
import sys
from itertools import repeat
from pathlib import Path

import pytest

import dotori
from tests.servers import Server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It caps memory as Linux does.")


def test_each_stated_limit_refuses_under_a_memory_cap(tmp_path):
    command = [sys.executable, Path(__file__).with_name("outsize.py"), tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-100:] + done.stderr


def test_a_server_refuses_under_a_memory_cap_and_goes_on(tmp_path):
    from tests.fuzzing.outsize import LONG, cap, endless_line

    with dotori.open(tmp_path / "shop") as shop:
        shop.add([{"id": "a", "title": "acorn"}])
    with Server(tmp_path / "shop", "--max-upload-mb", 100) as server:
        owner = server.client(server.admin_key, "shop")
        visitor = server.client(server.create_key("shop", public=True)["key"], "shop")
        owner.put("/files/small.csv", content=b"id,title\nb,oak\n").raise_for_status()
        children = Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children")
        family = children.read_text()
        for process in server.process.pid, *map(int, family.split()):
            cap(process)

        def vast():
            return repeat(b" " * 2**20, 600)

        line = b'{"id":"a","text":"%b"}' % LONG.encode()
        lines = {"Content-Type": "application/x-ndjson"}
        crawl = {"kind": "crawl", "options": {"urls": [server.url], "include": [LONG[: 17 << 20]]}}
        replies = [
            (visitor.post("/search", content=vast()), "1 MB"),
            (owner.post("/search", content=vast()), "64 MB"),
            (owner.put("/files/vast.csv", content=vast()), "100 MB"),
            (owner.post("/uploads?filename=vast.csv", content=vast()), "100 MB"),
            (owner.put("/files/line.csv.gz", content=endless_line(b"id,a\n1,")), "64 MB"),
            (owner.post("/search", content=b"[" * 500 + b"]" * 500), "64 deep"),
            (owner.post("/search", json={"query": LONG}), "memory"),
            (visitor.post("/search", json={"query": LONG[:5_000]}), "2,000"),
            (owner.post("/documents", content=line, headers=lines), "16 MB"),
            (owner.post("/tasks", json=crawl), "16 MB"),
        ]
        unclear = [(reply.text[:300], words) for reply, words in replies if words not in reply.text]
        assert not unclear
        assert owner.post("/search", json={"query": "acorn"}).json()["total"] == 1
        assert children.read_text() == family
