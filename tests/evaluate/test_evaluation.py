import json
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from dotori.evaluate import EvaluationRequest, evaluate
from dotori.model.errors import InvalidRequest


class Letters:
    """Finds each letter of the query, as a document. The strategy "backwards" reverses them."""

    def search(self, query, *, limit, strategy, syntax, log):
        ids = [letter for letter in query if self.get(letter)]
        ids = ids[::-1] if strategy == "backwards" else ids
        return SimpleNamespace(hits=[SimpleNamespace(id=id) for id in ids[:limit]], partial=False)

    def get(self, id):
        return {"id": id} if id in "abcd7" else None


def run(queries, qrels, **options):
    return evaluate(Letters(), EvaluationRequest.of({"queries": queries, "qrels": qrels} | options))


def test_a_query_that_finds_nothing_counts_and_every_gap_is_reported():
    report = run(
        {"found": "ab", "lost": "?", "unjudged": "a"},
        {"found": {"b": 1, "z": 1}, "lost": {"a": 1}, "unasked": {"a": 1}},
        k=2,
    )
    result = report.strategies["default"]
    assert result.metrics == pytest.approx(
        {"ndcg@2": 0.19343, "precision@2": 0.25, "recall@2": 0.25, "mrr": 0.25, "map": 0.125},
        abs=1e-5,
    )
    assert (report.queries, result.no_hits) == (2, ["lost"])
    assert report.unjudged_queries == ["unjudged"]
    assert report.missing_queries == ["unasked"]
    assert report.missing_documents == ["z"]


def test_each_strategy_is_tested_against_the_first():
    queries = {number: "abcd"[: 2 + number % 3] for number in range(12)}
    report = run(queries, {id: ["a"] for id in queries}, strategy=["default", "backwards", "same"])
    tests = {name: result.against_baseline for name, result in report.strategies.items()}
    assert tests["default"] == {}
    assert (tests["backwards"]["mrr"].losses, tests["same"]["mrr"].p_value) == (12, 1)
    assert tests["backwards"]["mrr"].p_value < 0.001
    assert json.loads(json.dumps(asdict(report), allow_nan=False))["baseline"] == "default"


def test_the_limit_bounds_mrr_and_rises_to_the_largest_cutoff():
    def mrr(**options):
        return run({1: "abcd"}, {1: ["d"]}, **options).strategies["default"].metrics["mrr"]

    assert (mrr(limit=3, k=1), mrr(limit=3, k=[1, 4])) == (0, 0.25)


def test_numbers_are_ids_and_a_padded_topic_number_finds_its_judgments():
    report = run({"051": "7", "02": "a", 2: "7"}, {51: {7: 1}, "2": [7]})
    assert report.strategies["default"].metrics["map"] == 1
    assert (report.queries, report.unjudged_queries) == (2, ["02"])


@pytest.mark.parametrize(
    ("queries", "qrels", "options", "message"),
    [
        ({"q1": "a"}, {"1": ["a"]}, {}, "queries are q1, and those in the judgments are 1"),
        ({"1": " "}, {"1": ["a"]}, {}, 'Query "1" has no text'),
        ({"1": "a"}, {"1": {"a": "high"}}, {}, "valid number"),
        ({"1": "a"}, {"1": [None]}, {}, "None is neither"),
        ({"1": "a"}, {"1": ["a"]}, {"k": 10_001}, "10000"),
        ({"1": "a"}, {"1": ["a"]}, {"strategy": []}, "strategy"),
    ],
)
def test_a_bad_request_is_refused(queries, qrels, options, message):
    with pytest.raises(InvalidRequest, match=message):
        run(queries, qrels, **options)
