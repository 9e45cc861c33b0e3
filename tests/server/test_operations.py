import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import pytest

import dotori
from dotori.store.keys import KeyStore, digest_of

ARCHIVE = "/collections/archive"


@pytest.fixture(scope="module", autouse=True)
def folder(server, home):
    with dotori.open(home / "archive") as shop:
        shop.add({"id": f"p{number}", "title": "가벼운 노트북" * 20} for number in range(500))
        shop.track([{"type": "click", "user": "u1", "item": "p1", "timestamp": 1_700_000_000}])
    return shop.folder


def test_a_backup_taken_under_writes_has_whole_batches_and_the_keys(
    server, folder, quick_cli, tmp_path
):
    key = server.create_key("archive", actions=["read"])["key"]
    acknowledged, done = [], Event()

    def write(client):
        for batch in count():
            documents = [{"id": f"w{batch}-{part}"} for part in range(3)]
            client.post(f"{ARCHIVE}/documents", json=documents).raise_for_status()
            acknowledged.extend(document["id"] for document in documents)
            if done.wait(0.01):
                return

    with ThreadPoolExecutor() as threads:
        writer = threads.submit(
            write, server.client(server.create_key("archive", actions=["write"])["key"])
        )
        server.wait_for(lambda: acknowledged or writer.done())
        before = len(acknowledged)
        backup = quick_cli("backup", folder, "live.zip")
        done.set()
        writer.result()
    assert backup.returncode == 0, backup.stderr
    dotori.restore(tmp_path / "shop", tmp_path / "live.zip")
    with dotori.open(tmp_path / "shop") as restored, KeyStore(restored.folder) as keys:
        assert keys.find(digest_of(key)).actions == ("read",)
        written = [document["id"] for document in restored][500:]
    assert written == acknowledged[: len(written)]
    assert (len(written) >= before, len(written) % 3) == (True, 0)


def test_a_backup_task_makes_a_file_that_only_the_admin_can_download(server, tmp_path):
    manager = server.client(server.create_key("archive", actions=["manage", "read"])["key"])
    manager.post(f"{ARCHIVE}/tasks", json={"kind": "backup"}).raise_for_status()
    [backup] = server.wait_for(lambda: server.admin.get(f"{ARCHIVE}/backups").json()["backups"])
    assert manager.get(address := f"{ARCHIVE}/backups/{backup['name']}").status_code == 403
    assert (tmp_path / "shop.zip").write_bytes(server.admin.get(address).content) == backup["size"]
    assert dotori.restore(tmp_path / "copy", tmp_path / "shop.zip").documents >= 500


@pytest.mark.parametrize("name", ["store.sqlite", "..%2Fstore.sqlite"])
def test_only_backups_can_be_downloaded(server, name):
    assert server.admin.get(f"{ARCHIVE}/backups/{name}").status_code == 404


def test_an_export_streams_every_document_and_event(server, folder):
    reply = server.admin.get(f"{ARCHIVE}/export/documents")
    assert reply.headers["content-type"] == "application/x-ndjson"
    with dotori.open(folder) as shop:
        assert list(map(json.loads, reply.content.splitlines())) == list(shop)
        assert [server.admin.get(f"{ARCHIVE}/export/events").json()] == list(shop.events())


def test_a_served_collection_is_not_restored_over(server, folder, quick_cli):
    quick_cli("backup", folder, "shop.zip")
    done = quick_cli("restore", folder, "shop.zip", "--overwrite")
    assert (done.returncode, "Stop the server" in done.stderr) == (1, True)
