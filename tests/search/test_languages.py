"""Kinds of text that trip search engines. The documents are named a, b, c in order."""

import unicodedata

import pytest


@pytest.fixture
def ranked(collection):
    def run(titles, query, **options):
        collection.add({"id": id, "title": text} for id, text in zip("abc", titles, strict=False))
        return "".join(hit.id for hit in collection.search(query, **options))

    return run


@pytest.mark.parametrize("strategy", ["bm25", "keyword"])
@pytest.mark.parametrize(
    ("titles", "query", "expected"),
    [
        (["다람쥐가 뛴다", "다람쥐에게 준다", "다람살라에 간다"], "다람쥐", "ab"),
        (["밥을 먹었다", "물을 마신다"], "먹는", "a"),
        (["현대자동차 공장", "오늘의 날씨"], "자동차", "a"),
        (["갤럭시버즈를 샀다", "갤럭시 탭"], '"갤럭시버즈"', "a"),
        ([unicodedata.normalize("NFD", "보고서_최종"), "보고서_초안", "계획"], "보고서", "ab"),
        (["PYTHONPATH를 바꾼다", "경로를 바꾼다"], "pythonpath", "a"),
        (["사과ㆍ포도ㆍ수박", "참외"], "포도", "a"),
        (["Jumping horses", "Sleeping cats"], "HORSE jumps", "a"),
        (["Café Müller", "Tea house"], "muller cafe", "a"),
        (["Walkman™ player", "Radio"], "walkman", "a"),
        (["Let it be", "Be it so, let"], '"let it be"', "a"),
        (["東京都の天気", "北海道の雪"], "天気", "a"),
        (["我喜欢猫和狗", "今天下雨"], "猫", "a"),
        (["def parseHttpHeader()", "def render_page()"], "header", "a"),
        (["max_retry_count = 3", "timeout = 5"], "maxRetryCount", "a"),
    ],
)
def test_a_query_finds_exactly(ranked, titles, query, expected, strategy):
    assert "".join(sorted(ranked(titles, query, strategy=strategy))) == expected


@pytest.mark.parametrize(
    ("titles", "query"),
    [
        (["유선 키보드", "노트북 가방"], "노트북가방"),
        (["전기 장판", "전기자전거"], "전기 자전거"),
        (["Filter XK 900, box of 250", "Filter XK-250"], "XK-250"),
        (["Filter XK-251", "Filter XK-250"], "xk250"),
        (["Filter XK251", "Filter XK250"], "XK-250"),
        (["Notes on F", "Notes on F#"], "f#"),
        (["desk chair", '15" laptop sleeve'], '15" laptop'),
        (["The way of the world", "Oak"], "the oak"),
    ],
)
def test_the_second_document_comes_first(ranked, titles, query):
    assert ranked(titles, query)[0] == "b"


def test_an_id_that_is_a_product_code_is_searched(collection):
    collection.add([{"id": "XK-250", "title": "Filter"}, {"id": 12, "title": "Pump"}])
    assert [hit.id for hit in collection.search("xk250")] == ["XK-250"]
    assert collection.search("12").total == 0


@pytest.mark.parametrize(("noun", "written"), [("집", "집의"), ("자세", "자세의"), ("양", "양은")])
def test_a_particle_is_not_taken_for_the_end_of_a_noun(collection, noun, written):
    collection.add([{"id": "a", "text": written}])
    assert collection.search(noun, strategy="bm25").total == 1
