import json
import random

import pytest
import pytrec_eval

FILES = ("collection", "--queries", "topics.tsv", "--qrels", "qrels.txt")


def test_figures_agree_with_trec_eval_on_the_hits_that_search_gives(
    quick_cli, collection, tmp_path
):
    chance = random.Random(0)
    words = ["wing", "lift", "drag", "flow", "heat", "shock", "plate", "nozzle"]
    collection.add({"id": n, "text": " ".join(chance.choices(words, k=5))} for n in range(60))
    queries = {f"q{n}": " -".join(chance.sample(words, 2)) for n in range(15)}
    qrels = {q: {str(d): chance.randrange(3) for d in chance.sample(range(60), 9)} for q in queries}
    (tmp_path / "topics.tsv").write_text("".join(f"{q}\t{text}\n" for q, text in queries.items()))
    (tmp_path / "qrels.txt").write_text(
        "".join(f"{q} 0 {d} {grade}\n" for q in qrels for d, grade in qrels[q].items())
    )
    done = quick_cli(
        "evaluate", *FILES, "--strategy", "bm25", "--strategy", "tfidf", "--k", 5, "--json"
    )
    trec_eval = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut.5", "map"})
    for strategy in ("bm25", "tfidf"):
        run = {}
        for id, text in queries.items():
            hits = collection.search(text, limit=100, strategy=strategy, syntax="plain").hits
            run[id] = {hit.id: -float(rank) for rank, hit in enumerate(hits)}
        theirs = trec_eval.evaluate(run).values()
        ours = json.loads(done.stdout)["strategies"][strategy]["metrics"]
        assert ours["map"] == pytest.approx(sum(each["map"] for each in theirs) / 15)
        assert ours["ndcg@5"] == pytest.approx(sum(each["ndcg_cut_5"] for each in theirs) / 15)


def test_the_table_goes_to_the_output_and_the_gaps_to_the_warnings(quick_cli, collection, tmp_path):
    collection.add([{"id": "a", "text": "wing"}, {"id": "b", "text": "drag"}])
    (tmp_path / "topics.tsv").write_text("1\twing\n2\tzebra\n3\tdrag\n")
    (tmp_path / "qrels.txt").write_text("1 0 a 1\n2 0 gone 1\n")
    done = quick_cli("evaluate", *FILES, "--strategy", "bm25", "--strategy", "keyword")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert rows[:2] == [
        ["bm25", "keyword"],
        ["ndcg@10", "0.5000", "0.5000", "(+0.0000,", "p=1.000)"],
    ]
    assert "Queries with no judgments, left out: 1 (3)" in done.stderr
    assert "not in the collection: 1 (gone)" in done.stderr
    assert "bm25 found nothing, scored as 0: 1 (2)" in done.stderr
