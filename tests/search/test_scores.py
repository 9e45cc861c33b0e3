"""Values worked out by hand from the formulas."""

import pytest


def scores(collection, query, strategy):
    return {hit.id: hit.score for hit in collection.search(query, strategy=strategy)}


def add_texts(collection, *texts):
    collection.add({"id": id, "text": text} for id, text in zip("abcd", texts, strict=True))


def test_tfidf_is_the_frequency_times_the_log_of_the_rarity(collection):
    add_texts(collection, "oak", "oak oak", "oak elm elm elm", "elm")
    expected = {"a": 0.288, "b": 0.575, "c": 0.288}
    assert scores(collection, "oak", "tfidf") == pytest.approx(expected, abs=0.0005)


@pytest.mark.parametrize(("word", "idf"), [("oak", 0.693), ("elm", 0.357)])
def test_bm25_of_one_occurrence_at_average_length_is_the_idf(collection, word, idf):
    add_texts(collection, "oak elm", "oak elm", "elm fir", "fir fir")
    assert scores(collection, word, "bm25")["a"] == pytest.approx(idf, abs=0.0005)


def test_bm25_saturates_the_frequency(collection):
    add_texts(collection, *("oak " * tf + "elm " * (10 - tf) for tf in (1, 2, 10, 0)))
    parts = {id: score / 0.3567 for id, score in scores(collection, "oak", "bm25").items()}
    assert parts == pytest.approx({"a": 1.00, "b": 1.38, "c": 1.96}, abs=0.0051)


def test_keyword_boosts_close_words_and_bm25_does_not(collection):
    filler = "elm " * 20
    add_texts(collection, f"red {filler} oak", f"oak elm red {filler[4:]}", f"red oak {filler}", "")
    assert list(scores(collection, "red oak", "keyword")) == ["c", "b", "a"]
    assert len(set(scores(collection, "red oak", "bm25").values())) == 1
    best = collection.search("red oak", strategy="keyword", explain=True).hits[0]
    assert "proximity" in str(best.explanation)
    assert best.explanation.value == pytest.approx(best.score)
