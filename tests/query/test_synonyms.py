import pytest

import dotori
from tests.query.test_typing import found, stock


def test_synonyms_go_both_ways_or_one_way(collection):
    stock(collection, "couches", "sofa", "shoes", "sneakers")
    collection.configure({"synonyms": [["couch", "sofa"], {"query": "shoe", "finds": "sneaker"}]})
    assert found(collection, "sofas") == ["sofa", "couches"]
    assert found(collection, "couch") == ["couches", "sofa"]
    assert found(collection, "shoes") == ["shoes", "sneakers"]
    assert found(collection, "sneakers") == ["sneakers"]
    assert found(collection, '"sofa"') == found(collection, "sofa", strategy="bm25") == ["sofa"]


def test_several_words_match_as_a_phrase_and_are_highlighted(collection):
    stock(collection, "Bank of Korea rates", "Korea has a bank", "BOK rates")
    collection.configure({"synonyms": [["bok", "bank of korea"]]})
    results = collection.search("bok")
    assert [hit.id for hit in results] == ["BOK rates", "Bank of Korea rates"]
    assert results.hits[1].highlights["title"].count("<mark>") == 3
    assert "BOK rates" in found(collection, "+rates bank of korea", match="all")


def test_rare_synonyms_do_not_outrank_the_typed_word(collection):
    stock(collection, *(f"laptop model {n}" for n in range(9)), "notebook model x")
    stock(collection, "portable computer x")
    collection.configure({"synonyms": [["laptop", "notebook", "portable computer"]]})
    hits = collection.search("laptop", limit=20, explain=True).hits
    assert {hit.id for hit in hits[-2:]} == {"notebook model x", "portable computer x"}
    assert all(hit.explanation.value == pytest.approx(hit.score) for hit in hits)


@pytest.mark.parametrize("query", ["휴대폰을", "휴대 폰", "휴대퐁", "gbeovhs", "중고휴대폰"])
def test_korean_synonyms_survive_particles_spacing_and_typos(collection, query):
    stock(collection, "중고 핸드폰", "책상")
    collection.configure({"synonyms": [["휴대폰", "핸드폰"]]})
    assert found(collection, query, match="all") == ["중고 핸드폰"]


def test_synonyms_combine_with_each_other_and_with_operators(collection):
    stock(collection, "crimson couch", "crimson chair", "blue couch")
    collection.configure({"synonyms": ["red, crimson", "sofa, couch"]})
    assert found(collection, "the red sofa", relax=True, match="all") == ["crimson couch"]
    assert found(collection, "red AND NOT sofa") == ["crimson chair"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_a_solr_file_is_imported(tmp_path, quick_cli, encoding):
    text = "# 가전 제품의 동의어\r\n\r\ntv, 텔레비전 ,\r\n1\\,000, grand => thousand\r\n"
    (tmp_path / "synonyms.txt").write_bytes(text.encode(encoding))
    assert quick_cli("configure", "shop", "--synonyms", "synonyms.txt").returncode == 0
    with dotori.open(tmp_path / "shop") as shop:
        assert shop.settings.model_dump(mode="json")["synonyms"] == [
            ["tv", "텔레비전"],
            {"query": ["1,000", "grand"], "finds": ["thousand"]},
        ]


@pytest.mark.parametrize("line", ["a => b => c", "=> b", "lonely", ["lonely"], ["a"] * 1_001])
def test_a_malformed_rule_is_named_by_its_line(collection, line):
    with pytest.raises(dotori.DotoriError, match="line 2"):
        collection.configure({"synonyms": ["a, b", line]})


def test_an_empty_file_does_not_wipe_the_synonyms(collection, tmp_path, quick_cli):
    collection.configure({"synonyms": ["tv, television"]})
    (tmp_path / "empty.txt").write_text("\n")
    assert "is empty" in quick_cli("configure", collection.folder, "--synonyms", "empty.txt").stderr
    assert collection.settings.synonyms == (("tv", "television"),)


@pytest.mark.parametrize("query", ["wifi", "Wi-Fi", "wi fi"])
def test_a_hyphenated_word_has_its_synonyms_however_it_is_written(collection, query):
    stock(collection, "wireless lan card", "lan cable")
    collection.configure({"synonyms": [["wi-fi", "wireless lan"]]})
    assert found(collection, query) == ["wireless lan card"]
