import time

import pytest

from dotori.vectors.models.encoders import ENGLISH_MODEL, MULTILINGUAL_MODEL
from tests.servers import Server

LAPTOPS = {
    "flicker": "디스플레이 떨림 해결",
    "battery": "노트북 배터리 교체 방법",
    "keyboard": "노트북 키보드 청소하기",
    "light": "가벼운 노트북 추천",
    "bag": "노트북 가방 고르는 법",
    "wifi": "와이파이 연결 끊김 해결",
    "A-1234": "알루미늄 노트북 거치대",
    "A-1235": "접이식 노트북 거치대",
}


def ids(results):
    return [hit.id for hit in results]


def test_korean_is_found_by_meaning_and_a_code_by_keyword(collection, model):
    collection.add({"id": id, "title": title} for id, title in LAPTOPS.items())
    assert collection.embed(model(MULTILINGUAL_MODEL)).documents == len(LAPTOPS)
    for options in [{}, {"match": "all", "relax": True}]:
        assert collection.search("노트북 화면이 깜빡여요", **options).hits[0].id == "flicker"
    assert collection.search("인터넷이 자꾸 안 돼요").hits[0].id == "wifi"
    assert collection.search("A-1234").hits[0].id == "A-1234"
    assert collection.search("screen flicker").hits[0].id == "flicker"
    for unrelated in ["김치찌개 끓이기", "제주도 여행 코스", "photosynthesis in ferns", "zzzzqqq"]:
        assert collection.search(unrelated).total == 0


def test_totals_and_facets_describe_the_related_documents(collection, model):
    trips = [
        "A weekend in Paris",
        "Sights of the French capital",
        "Hotels near the Louvre in Paris",
    ]
    goods = [
        f"{a} {b}" for a in ("Steel", "Oak", "Used", "Cheap") for b in ("bolts", "desk", "saw")
    ]
    collection.add(
        {"id": n, "title": t, "is_trip": t in trips} for n, t in enumerate(trips + goods)
    )
    collection.embed(model(ENGLISH_MODEL))
    found = collection.search("paris", strategy="hybrid", facets=["is_trip"])
    assert (found.total, found.facets) == (3, {"is_trip": {True: 3}})
    farthest = collection.search("paris", strategy="semantic", filter="title = 'Steel bolts'")
    assert ids(farthest) == ["3"]


def test_the_cross_encoder_puts_the_answer_first(collection, model):
    texts = [
        "How many people live in Berlin for art, people ask.",
        "Berlin has 3.7 million inhabitants.",
    ]
    collection.add(
        {"id": n, "text": t} for n, t in enumerate([*texts, "People like tea.", "Live jazz."])
    )
    reranker = model("cross-encoder/ms-marco-MiniLM-L6-v2")
    collection.configure({"semantic": {"reranker": reranker, "rerank_depth": 3}})
    query = "what is the population that live in berlin"
    before, after = (
        collection.search(query, strategy=s, explain=True) for s in ("keyword", "default")
    )
    assert (ids(before)[0], ids(after)[0], sorted(ids(before))) == ("0", "1", sorted(ids(after)))
    assert [hit.explanation.value for hit in after] == pytest.approx([hit.score for hit in after])
    assert [collection.search(query, limit=1, offset=n).hits[0].id for n in range(3)] == ids(after)
    assert collection.search(query, passages=True).hits[0].id == "1"


def test_a_missing_reranker_costs_one_warning_and_no_results(collection, caplog):
    collection.add([{"id": 1, "title": "oak"}, {"id": 2, "title": "oak table"}])
    collection.configure({"semantic": {"reranker": "/no such/model"}})
    assert [collection.search("oak").total for _ in range(2)] == [2, 2]
    assert caplog.text.count("Searching without the model") == 1


def test_a_server_embeds_new_text_behind_the_write(collection, model):
    collection.embed(model(ENGLISH_MODEL))
    with Server(collection.folder) as server:
        path = f"/collections/{collection.folder.name}"
        server.admin.post(f"{path}/documents", json=[{"id": "1", "title": "Puppy training"}])
        request, deadline = {"query": "teach my dog", "passages": True}, time.monotonic() + 60
        while not (hits := server.admin.post(f"{path}/search", json=request).json()["hits"]):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert hits[0]["passage"]["text"] == "Puppy training"
