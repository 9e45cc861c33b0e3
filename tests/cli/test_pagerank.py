import csv
import json

import pytest


def test_the_top_nodes_are_printed_without_terminal_codes(quick_cli, tmp_path):
    (tmp_path / "edges.txt").write_text("1 \x1b[2J\n\x1b[2J 3\n3 1\n\x1b[2J \x1b[2J\n")
    lines = quick_cli("pagerank", "edges.txt", "--limit", 2).stdout.splitlines()
    assert lines[0].startswith("3 nodes, 4 edges")
    assert lines[1:] == ["1  0.48005598  \ufffd[2J", "2  0.26592022  1"]


def test_json_has_the_top_and_the_file_has_every_node_as_text(quick_cli, tmp_path):
    (tmp_path / "edges.csv").write_text("from,to\n=1+1,서울\n-5,서울\n@x,-5\n", encoding="utf-8")
    done = quick_cli(
        "pagerank", "edges.csv", "--json", "--limit", 1, "--trusted", "서울", "-o", "out.csv"
    )
    reply = json.loads(done.stdout)
    assert (reply["nodes"], reply["scores"], reply["node_count"]) == (["서울"], [1], 4)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        saved = {row["node"]: float(row["score"]) for row in csv.DictReader(file)}
    assert saved == {"서울": 1, "-5": 0, "'=1+1": 0, "'@x": 0}


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--max-iterations", 1], "still changed"), (["-o", "edges.txt"], "is the edge file")],
)
def test_a_failure_is_explained_and_loses_nothing(quick_cli, tmp_path, options, message):
    (tmp_path / "edges.txt").write_text("1 2\n2 3\n")
    done = quick_cli("pagerank", "edges.txt", *options)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert (tmp_path / "edges.txt").read_text() == "1 2\n2 3\n"
