"""What both indexes promise. tests/search/test_against_slow_engine.py holds their rankings."""

import shutil
from collections import Counter

import numpy as np
import pytest

import dotori
from dotori.model.conditions import Exists, Keys, Not, OneOf, Phrase, Terms
from dotori.model.retrieval import Pair, Retrieval, Scoring
from dotori.store.cluster import CLUSTER_FILE, is_clustered

SCORING = Scoring("bm25f", 1.2, 0.75, lambda field: float(field != "secret"))
RED, OAK = Terms(("red",)), Terms(("oak",))
DOCUMENTS = [
    {"id": "a", "title": "red oak", "text": ["oak is red", "oak"], "n": 4, "links": ["b", "a"]},
    {"id": "b", "title": "running oak", "secret": "red", "n": ["9", 2], "at": "1970-01-02"},
    {"id": "gone", "title": "red oak", "n": 100, "links": ["a"]},
    {"id": "d", "title": "runs", "n": -1, "links": ["gone", "nowhere", "b"]},
]
SYNTAX = [
    "*:*",
    "{!lucene}*:*",
    "${solr.solr.home} $formula",
    "a' v='b\" OR \\",
    "x,y|z_%41 ~2^3 [* TO *] (-)",
    '_query_:"{!func}1"',
    "\x00\u2028 😀",
    "",
]


@pytest.fixture(scope="module")
def index(tmp_path_factory, on_either_index):
    folder = tmp_path_factory.mktemp("conformance")
    with on_either_index(folder), dotori.open(folder) as collection:
        collection.add(DOCUMENTS)
        collection.delete(["gone"])
        yield collection._parts.text_index


@pytest.fixture
def snapshot(index):
    return index.snapshot()


@pytest.fixture
def collection(tmp_path, on_either_index):
    with on_either_index(tmp_path / "collection") as folder, dotori.open(folder) as opened:
        yield opened


def some(snapshot, *keys):
    return snapshot.candidates(np.array(keys), np.zeros(len(keys)))


def ids(results):
    return [hit.id for hit in results]


def test_a_snapshot_stays_until_another_is_announced(index, snapshot):
    assert index.snapshot() is snapshot
    index.announce()
    assert index.snapshot() is not snapshot
    assert (len(snapshot), snapshot.sequence) == (3, 5)
    assert snapshot.fields == {"id", "title", "text", "secret", "n", "at", "links"}


def test_candidates_keep_their_order_and_lose_what_is_gone(snapshot):
    found = some(snapshot, 4, 3, 1, 99, 2)
    assert snapshot.identify(found) == (["d", "a", "b"], [4, 1, 2])
    assert snapshot.values(found, "n") == [-1, 4, 2]
    assert snapshot.values(found, "at") == [None, None, "1970-01-02"]
    rows = snapshot.rows_of(found)
    assert rows.numbers("n").tolist() == [-1, 4, 9]
    np.testing.assert_equal(rows.times("at"), [np.nan, np.nan, 86_400])


def test_sets_of_documents_hold_only_live_ones(snapshot):
    assert snapshot.keys_passing(None).tolist() == [1, 2, 4]
    assert snapshot.keys_passing(Not(Exists("at"))).tolist() == [1, 4]
    allowed = snapshot.allowed(RED, SCORING)
    assert (allowed.size, allowed.keys.tolist()) == (1, [1])
    assert allowed.holds(np.array([2, 1, 3, 99])).tolist() == [False, True, False, False]
    assert (snapshot.median("n"), snapshot.median("title")) == (6.5, None)


def test_links_join_two_live_documents(snapshot):
    assert sorted(zip(*snapshot.links(), strict=True)) == [(1, 2), (4, 2)]


def test_a_term_is_counted_in_live_documents_and_searched_fields(snapshot):
    secret = Terms(("red",), "secret")
    retrieval = Retrieval({RED: 1, OAK: 1, secret: 1}, None, SCORING, OneOf("id", ("b", "d")))
    matches = snapshot.match(retrieval)
    assert list(map(matches.documents_holding, [RED, OAK, secret, Terms(("x",))])) == [1, 2, 1, 0]
    assert (matches.exists(RED), matches.exists(secret)) == (False, True)
    assert matches.leaders(5).keys.tolist() == [2]


def test_a_phrase_may_have_gaps_and_alternatives(snapshot):
    matches, found = snapshot.match(Retrieval({}, None, SCORING)), some(snapshot, 1, 2, 4)

    def passing(condition):
        return found.keys[matches.passing(condition, found)].tolist()

    assert passing(Phrase(((OAK, 0), (RED, 2)))) == [1]
    assert passing(Phrase(((OAK, 0), (RED, 1)))) == []
    assert passing(Phrase(((Terms(("red", "run")), 0), (OAK, 1)))) == [1, 2]
    assert passing(Phrase(((RED, 0), (Terms(("run",)), 0), (OAK, 1)))) == []
    assert passing(Keys(frozenset({2, 3}))) == [2]


def test_a_few_candidates_can_be_looked_at_closely(snapshot):
    matches, found = (
        snapshot.match(Retrieval({RED: 1, OAK: 1}, None, SCORING)),
        some(snapshot, 2, 1),
    )
    adjacent, near = matches.closeness([Pair(RED, OAK, 1)], found, 7)
    assert (adjacent.tolist(), near.tolist()) == ([[0, 1]], [[0, 2]])
    counts = matches.field_counts(found)
    assert counts.keys() == {"title", "text"}
    assert counts["text"].frequencies.tolist() == [[0, 1], [0, 2]]
    assert (counts["text"].lengths[1], counts["title"].average_length) == (4, pytest.approx(5 / 3))


def test_words_and_terms_are_found_by_their_start(snapshot):
    assert snapshot.vocabulary.counts(["running", "run"]) == [1, 0]
    assert snapshot.vocabulary.near("runz", 1) == Counter(runs=1)
    assert set(snapshot.terms_between("r", "r")) == {"red", "run"}
    assert snapshot.terms_between("runn", "runn", 5) == ["run"]
    assert snapshot.terms_between("oak", "oak ") == ["oak"]
    assert snapshot.terms_between("oa", "oa ") == []


def test_text_stays_text_in_ids_fields_values_and_queries(collection):
    def literal(text):
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

    names = [f"<{text}>" for text in SYNTAX]
    collection.add({"id": n, "tag": t, n: t} for n, t in zip(names, SYNTAX, strict=True))
    collection.add([{"id": "long", "text": "x" * 40_000}, {"id": "code", "text": "c++ 3.14 a_b"}])
    assert collection.search(facets=["tag"]).facets == {"tag": dict.fromkeys(SYNTAX, 1)}
    for name, text in zip(names, SYNTAX, strict=True):
        value = literal(text)
        assert ids(collection.search(filter=f"tag = {value}")) == [name]
        assert ids(collection.search(filter=f"tag BETWEEN {value} AND {value}")) == [name]
        if any(map(str.isalpha, text)):
            assert name in ids(collection.search(text, syntax="plain", match="all"))
            assert collection.search(text, prefix=True).total < len(collection)
    assert collection.search(facets=[names[1]]).facets == {names[1]: {SYNTAX[1]: 1}}
    for query in ["c++", "3.14", '"a_b"', "3.1*"]:
        assert ids(collection.search(query))[0] == "code"


def test_signals_change_the_order_with_no_reindexing(collection):
    def explained_order():
        results = collection.search("hotel", explain=True)
        assert "reranking" not in "".join(str(hit.explanation) for hit in results)
        return "".join(ids(results))

    extras = {"a": {}, "b": {"date": "2020-01-01", "margin": 5}, "c": {"margin": 50}}
    collection.add({"id": id, "title": "hotel", **extra} for id, extra in extras.items())
    assert explained_order() == "bac"
    collection.add([{"id": "guide", "links": ["c"]}])
    assert explained_order() == "cba"
    collection.update([{"id": "c", "margin": 51}])
    assert explained_order() == "cba"
    collection.update([{"id": "guide", "links": ["a"]}])
    assert explained_order() == "abc"
    collection.delete(["guide"])
    collection.configure({"signals": {"fields": {"margin": -0.5}}})
    assert explained_order() == "bca"


def test_another_server_follows_writes_and_a_change_of_analyser(collection, tmp_path):
    folder = collection.folder
    if is_clustered(folder):
        (folder := tmp_path / "other").mkdir()
        shutil.copy(collection.folder / CLUSTER_FILE, folder)
    with dotori.open(folder) as other:
        assert (other.search("foxes", facets=["n"], sort="n:desc").total, len(other)) == (0, 0)
        collection.add([{"id": "a", "title": "fox"}, {"id": "b", "title": "foxes"}])
        before = other.search("foxes")
        collection.configure({"language": "none"})
        assert ids(other.search("foxes", typos=False)) == ["b"]
        assert [hit.document["title"] for hit in before] == ["fox", "foxes"]
