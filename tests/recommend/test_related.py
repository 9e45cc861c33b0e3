import pytest

import dotori


def ids(results):
    return [hit.id for hit in results]


def test_similar_items_are_of_a_kind_and_never_the_item_itself(shop):
    results = shop.similar("camp2")
    assert {hit.document["kind"] for hit in results} == {"camp"}
    assert {hit.reason_item["id"] for hit in results} == {"camp2"}
    everything = shop.similar("camp2", limit=100)
    assert "camp2" not in ids(everything)
    assert ids(everything)[:10] == ids(results)
    assert results.total == len(everything.hits)


def test_similar_honours_a_filter_and_what_the_user_owns(shop):
    shop.track([{"user": "new", "item": "camp18"}])
    assert ids(shop.similar("camp2", filter="price >= 180 AND kind = 'camp'", user="new")) == [
        "camp19"
    ]


def test_similar_needs_no_events(collection):
    titles = ["가벼운 게이밍 노트북", "노트북 가방", "무선 청소기", "게이밍 노트북을 위한 쿨러"]
    collection.add({"id": n, "title": title} for n, title in enumerate(titles))
    results = collection.similar(0)
    assert ids(results) == ["3", "1"]
    assert results.hits[0].reason == "Similar to 가벼운 게이밍 노트북"
    with pytest.raises(dotori.DotoriError, match='No document has the id "9"'):
        collection.similar(9)


def test_a_long_text_is_compared_by_its_telling_words(collection):
    filler = " ".join(f"own{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(100))
    collection.add([{"id": "long", "text": f"{filler} acorn"}, {"id": "short", "text": "acorn"}])
    collection.add({"id": n, "text": "chestnut"} for n in range(5))
    assert ids(collection.similar("long")) == ["short"]


@pytest.mark.parametrize("trains", [False, True])
def test_guests_baskets_tell_what_is_bought_together(collection, trains):
    collection.add({"id": id} for id in ("tent", "pegs", "stove", "gas"))
    baskets = [["tent", "pegs"]] * 3 + [["stove", "gas"]] * 3 + [["tent", "gas"]]
    collection.track({"item": id, "basket": n} for n, basket in enumerate(baskets) for id in basket)
    if trains:
        collection.train()
    results = collection.bought_together("tent")
    assert ids(results) == ["pegs", "gas"]
    assert results.hits[0].reason == "Bought together with tent"
    assert set(ids(collection.bought_together(["tent", "stove"]))) == {"pegs", "gas"}


def test_buy_again_lists_what_was_kept_by_number_of_orders(collection):
    collection.add({"id": id} for id in ("milk", "eggs", "rice", "hat", "seen"))
    orders = [["milk", "rice"], ["milk", "hat"], ["eggs", "eggs", "eggs"]]
    collection.track(
        {"user": "u", "item": id, "basket": n} for n, o in enumerate(orders) for id in o
    )
    collection.track([{"user": "u", "item": "hat", "type": "return"}])
    collection.track([{"user": "u", "item": "seen", "type": "view"}])
    assert [(hit.id, hit.reason) for hit in collection.buy_again("u")] == [
        ("milk", "You bought this 2 times"),
        ("eggs", "You bought this before"),
        ("rice", "You bought this before"),
    ]
    assert collection.buy_again("stranger").total == 0


@pytest.mark.parametrize("kind", ["vector_field", "image_vector_field"])
def test_supplied_vectors_find_what_shares_no_word(collection, kind):
    vectors = {"tent": [1, 0, 0], "tarp": [0.9, 0.2, 0], "pan": [0, 1, 0], "lamp": [-1, 0, 0.2]}
    collection.add({"id": id, "title": id, "vector": vector} for id, vector in vectors.items())
    with pytest.raises(dotori.DotoriError, match="no image vectors"):
        collection.similar("tent", strategy="image")
    collection.embed(**{kind: "vector"})
    assert ids(collection.similar("tent")) == ["tarp", "pan", "lamp"]
    assert ids(collection.similar("tent", filter="title = 'lamp'", limit=1)) == ["lamp"]
    assert ids(collection.recommend(history=["tent"], limit=1)) == ["tarp"]


def test_diversity_goes_by_vectors_where_there_are_any(collection):
    vectors = {"pan": [0, 1], "tarp": [1, 0.1], "tent": [1, 0]}
    collection.add({"id": id, "vector": vector} for id, vector in vectors.items())
    collection.embed(vector_field="vector")
    collection.configure({"recommend": {"diversity": 0.5}})
    assert ids(collection.recommend()) == ["tent", "pan", "tarp"]
