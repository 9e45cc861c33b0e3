import json


def test_a_simulation_fills_the_analytics_and_suggests_a_synonym(quick_cli, collection, tmp_path):
    collection.add([{"id": "a", "title": "가벼운 노트북"}, {"id": "b", "title": "lamp"}])
    (tmp_path / "queries.tsv").write_text("1\t랩톱\n2\t노트북\n3\tlamp\n", "utf-8")
    (tmp_path / "qrels.txt").write_text("1 0 a 1\n2 0 a 1\n3 0 b 1\n")
    files = "--queries", "queries.tsv", "--qrels", "qrels.txt"

    def output(*arguments):
        outcome = quick_cli(*arguments)
        assert outcome.returncode == 0, outcome.stderr
        return outcome.stdout

    assert "No searches" in output("analytics", "collection")
    assert "300 searches" in output(
        "simulate", "collection", *files, "--searches", 300, "--days", 9
    )
    assert "랩톱" in output("analytics", "collection").partition("No results")[2]
    assert json.loads(output("analytics", "collection", "--json"))["totals"]["searches"] == 300
    assert "랩톱 = 노트북 (simulated)" in output("synonyms", "list", "collection")
    output("synonyms", "reject", "collection", "랩톱", "노트북")
    assert json.loads(output("synonyms", "list", "collection", "--json")) == {"proposals": []}
    output("synonyms", "accept", "collection", "랩톱", "노트북")
    assert collection.search("랩톱").total == 1
    assert "300 simulated searches" in output("simulate", "collection", "--erase")
