import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import Timeout

import dotori
from dotori.learn import RECOMMENDER, versions
from dotori.learn.held import HeldModels
from dotori.model.errors import InvalidRequest, NotFound, Unavailable
from dotori.store import cluster, files
from dotori.store.locks import is_lost, lock_of
from dotori.store.shared import SharedState, files_of


def test_a_lock_keeps_out_other_machines_until_its_last_release(here, there):
    mine, theirs = lock_of(here, "work"), lock_of(there, "work")
    with mine:
        with mine, lock_of(there, "other work"):
            pass
        with pytest.raises(Timeout):
            theirs.acquire(blocking=False)
    with theirs.acquire(blocking=False):
        assert (mine.is_locked, theirs.is_locked) == (False, True)


def test_a_lock_ends_with_its_process(here, there):
    hold = f"""import pathlib, time; from dotori.store.locks import lock_of
with lock_of(pathlib.Path({str(there)!r}), 'work'): print(flush=True); time.sleep(600)"""
    with subprocess.Popen([sys.executable, "-c", hold], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(Timeout):
            lock_of(here, "work").acquire(blocking=False)
        holder.kill()
    with (lock := lock_of(here, "work")):
        assert lock.is_locked


def test_a_holder_that_is_cut_off_knows_it(here, there, cut_off):
    with (lock := lock_of(here, "work")):
        assert not is_lost(lock)
        cut_off()
        with lock_of(there, "work"):
            assert is_lost(lock)


def test_changes_to_a_shared_value_do_not_overlap(here, there):
    def add_one(state):
        state.change("count", lambda count: b"%d" % (int(count or 0) + 1))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(add_one, [SharedState(here), SharedState(there)] * 30))
    assert SharedState(here).get("count") == b"60"


@pytest.mark.parametrize("size", [0, 8, 21])
def test_a_file_is_replaced_and_removed_everywhere(here, there, size, monkeypatch):
    monkeypatch.setattr(files, "PART_BYTES", 8)
    mine, theirs = files_of(here), files_of(there)
    for content in (os.urandom(size), os.urandom(size)):
        (here / "draft").write_bytes(content)
        mine.publish(here / "draft", here / "file")
        theirs.fetch(there / "file")
        assert (there / "file").read_bytes() == theirs.read(there / "file") == content
    mine.remove(here / "file")
    theirs.fetch(there / "file")
    assert not (there / "file").exists()


def test_what_one_machine_trains_another_serves_and_rolls_back(collection, there, monkeypatch):
    monkeypatch.setattr(versions, "POLL_SECONDS", 0)
    collection.add({"id": item} for item in range(20))

    def train(stride):
        events = [(user, (user + stride * step) % 20) for user in range(30) for step in range(4)]
        collection.track({"user": f"{stride} {user}", "item": item} for user, item in events)
        collection.train()

    def served(machine):
        return [(h.id, h.score) for h in machine.recommend(history=["1"], strategy="item_knn").hits]

    with dotori.open(there) as other:
        train(1)
        assert (first := served(other)) == served(collection) != []
        train(3)
        assert served(other) == served(collection) != first
        HeldModels(collection.folder, RECOMMENDER).hold(2)
        other.rollback()
        assert served(collection) == first
        assert HeldModels(there, RECOMMENDER).models(2).current()
        HeldModels(there, RECOMMENDER).release_all_but([])
        assert not HeldModels(collection.folder, RECOMMENDER).models(2).current()


def test_only_one_machine_trains_at_a_time(collection, there):
    training = versions.Versions(there, RECOMMENDER).changing()
    with training, pytest.raises(InvalidRequest, match="being trained already"):
        collection.train()


def test_pagerank_is_solved_once_for_all(collection, there, monkeypatch):
    collection.add({"id": n, "text": "page", "links": ["3"]} for n in range(5))
    monkeypatch.delattr("dotori.indexing.link_ranks._solve")
    with dotori.open(there) as other:
        assert other.search("page").hits[0].id == "3"


def test_a_folder_whose_collection_is_gone_is_not_taken_for_an_empty_one(here):
    cluster.drop(cluster.cluster_of(here))
    with pytest.raises(NotFound, match='has no collection "shop"'):
        dotori.open(here)


def test_acknowledged_writes_outlive_a_crash_of_postgres(own_postgres, tmp_path):
    cluster.create(tmp_path, cluster.Cluster(name="shop", store=own_postgres.url, index=()))
    with dotori.open(tmp_path) as shop:
        shop.add([{"id": "a"}])
        own_postgres.crash()
        own_postgres.start()
        assert shop.get("a") == {"id": "a"}
        own_postgres.stop()
        with pytest.raises(Unavailable, match="Check that the server is up"):
            shop.add([{"id": "b"}])
        own_postgres.start()
        shop.add([{"id": "c"}])
        assert [document["id"] for document in shop] == ["a", "c"]
