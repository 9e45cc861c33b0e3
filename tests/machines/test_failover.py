"""Two real servers under load, while first a Solr node and then one of them is killed."""

import os
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx

from dotori.store.cluster import CLUSTER_FILE
from tests.servers import ADMIN_KEY, Server, eventually, ids

WRITES_PER_PHASE = 30
DOCUMENTS_PER_WRITE = 5


class Load:
    """Clients that note what was acknowledged. Only a server that was killed may fail them."""

    def __init__(self):
        self.documents, self.events, self.searches = {}, set(), 0
        self.killed, self.ending = set(), threading.Event()

    def write(self, server, name):
        """Each write adds documents, and replaces one of the write before."""
        client = server.client(ADMIN_KEY, "shop")
        for turn in count():
            new = [f"{name}-{turn}-{n}" for n in range(DOCUMENTS_PER_WRITE)]
            batch = [{"id": id, "title": "도토리 acorn", "turn": turn} for id in [name, *new]]
            try:
                client.post("/documents", json=batch).raise_for_status()
                self.documents.update({document["id"]: turn for document in batch})
                event = {"item": new[0], "user": name, "id": new[0]}
                client.post("/events", json=[event]).raise_for_status()
                self.events.add(new[0])
            except httpx.HTTPError:
                if server in self.killed:
                    return
                raise
            if self.ending.is_set():
                return

    def search(self, server):
        client = server.client(ADMIN_KEY, "shop")
        while not self.ending.wait(0.05):
            acknowledged = len(self.documents)
            reply = client.post("/search", json={"query": "도토리"}).raise_for_status().json()
            assert not reply.get("partial")
            assert reply["total"] >= acknowledged
            assert len(reply["hits"]) >= min(acknowledged, 10)
            self.searches += 1


def test_no_acknowledged_write_is_lost_and_the_survivor_answers_in_full(
    on_solr, solr_nodes, tmp_path
):
    load, first, second = Load(), tmp_path / "first/shop", tmp_path / "second/shop"
    with on_solr(first, shards=3, replicas=2):
        second.mkdir(parents=True)
        shutil.copy(first / CLUSTER_FILE, second)
        with (
            Server(first, start_new_session=True) as doomed,
            Server(second) as survivor,
            ThreadPoolExecutor(5) as threads,
        ):
            writers = {"a": doomed, "b": doomed, "c": survivor, "d": survivor}
            clients = [threads.submit(load.write, server, name) for name, server in writers.items()]
            clients.append(threads.submit(load.search, survivor))

            def run_on():
                writes, searches = len(load.events) + WRITES_PER_PHASE, load.searches + 5
                eventually(
                    lambda: (
                        (len(load.events) >= writes and load.searches >= searches)
                        or any(client.done() and client.result() for client in clients)
                    )
                )

            try:
                run_on()
                solr_nodes[1].stop()
                run_on()
                load.killed.add(doomed)
                os.killpg(doomed.process.pid, signal.SIGKILL)
                run_on()
            finally:
                load.ending.set()
            for client in clients:
                client.result()

            shop = survivor.client(ADMIN_KEY, "shop")
            hits = shop.post("/search", json={"query": "acorn", "limit": 10_000}).json()["hits"]
            found = {hit["id"]: hit["document"]["turn"] for hit in hits}
            assert {id for id, turn in load.documents.items() if found.get(id, -1) < turn} == set()
            exported = shop.get("/export/events").text
            assert [id for id in load.events if f'"id":"{id}"' not in exported] == []
            assert len(ids(shop.post("/recommend", json={"user": "a"}))) == 10
            task = shop.post("/tasks", json={"kind": "backup"}).json()
            eventually(lambda: shop.get(f"/tasks/{task['id']}").json()["status"] == "succeeded")
            print(f"{len(found)} documents, {len(load.events)} events, {load.searches} searches")
        solr_nodes[1].start()
