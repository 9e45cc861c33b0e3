import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import dotori

# Each round is one call, which adds five documents and replaces its writer's marker.
WRITER = """
import itertools, sys, dotori
folder, name = sys.argv[1:]
with dotori.open(folder) as collection:
    for round in itertools.count():
        batch = [{"id": f"{name}-{round}-{n}", "text": "acorn", "by": name} for n in range(5)]
        collection.add([*batch, {"id": name, "text": "marker", "round": round}])
        print(round, flush=True)
"""


@contextmanager
def writer(folder, name):
    command = [sys.executable, "-c", WRITER, folder, name]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_round(process, round):
    while int(process.stdout.readline()) < round:
        pass


def kill(process, at_least):
    """Kill a writer that is still running, and count the rounds that it acknowledged."""
    assert process.poll() is None
    process.kill()
    return max(map(int, process.stdout.read().split()), default=at_least) + 1


def assert_whole(collection, name, rounds):
    found = {hit.id for hit in collection.search("acorn", filter=f"by = {name}", limit=100_000)}
    assert found >= {f"{name}-{round}-{n}" for round in range(rounds) for n in range(5)}
    assert found == {document["id"] for document in collection if document.get("by") == name}


@pytest.mark.parametrize("pause", [0.002, 0.02])
def test_a_killed_writer_loses_nothing_that_it_acknowledged(tmp_path, pause):
    with writer(tmp_path, "a") as process:
        wait_for_round(process, 6)
        time.sleep(pause)
        rounds = kill(process, 6)
    with dotori.open(tmp_path) as collection:
        assert_whole(collection, "a", rounds)
        collection.add([{"id": "after", "text": "walnut"}])
        assert collection.search("walnut").total == 1


def test_a_reader_sees_whole_writes_while_two_processes_write(tmp_path, caplog):
    with writer(tmp_path, "a") as first, writer(tmp_path, "b") as second:
        for process in (first, second):
            wait_for_round(process, 0)
        with dotori.open(tmp_path) as collection:
            rounds = [0]
            while min(rounds) < 20:
                assert first.poll() is None and second.poll() is None
                results = collection.search("marker acorn", strategy="bm25", limit=2)
                rounds = [hit.document["round"] + 1 for hit in results if hit.id in ("a", "b")]
                assert results.total == 5 * sum(rounds) + 2
        acknowledged = {"a": kill(first, 0), "b": kill(second, 0)}
    with dotori.open(tmp_path) as collection:
        for name, rounds in acknowledged.items():
            assert_whole(collection, name, rounds)
    assert "Rebuilding" not in caplog.text
