"""Turning embedding on, and keeping the vectors in step with the documents."""

import json
import shutil
import threading
import time

import pytest

import dotori
from dotori.indexing.recipes import default_model
from dotori.model.settings import Settings
from dotori.vectors.models.encoders import ENGLISH_MODEL, MULTILINGUAL_MODEL

GOODS = [
    {"id": "car", "title": "red car", "price": 1},
    {"id": "sofa", "title": "leather sofa", "price": 2},
    {"id": "lamp", "title": "desk lamp", "price": 3},
]


def by_meaning(collection, query="", **options):
    return [hit.id for hit in collection.search(query, strategy="semantic", limit=1, **options)]


@pytest.fixture
def shop(collection, words):
    collection.add(GOODS)
    collection.embed(function=words)
    words.seen.clear()
    return collection


def test_a_write_embeds_its_new_text_and_no_other(shop, words):
    shop.add([*GOODS, {"id": "van", "title": "blue van"}])
    shop.update([{"id": "car", "price": 9}, {"id": "lamp", "title": "floor lamp"}])
    assert words.seen == ["blue van", "floor lamp"]
    assert by_meaning(shop, "van") == ["van"]
    assert by_meaning(shop, "desk") == []
    assert shop.embed(function=words).embedded == 0


def test_a_deleted_document_is_not_found(shop):
    shop.delete(["car"])
    assert by_meaning(shop, "automobile") == []
    shop.delete(["sofa", "lamp"])
    assert by_meaning(shop, "couch") == []


def test_an_interrupted_run_resumes_and_keywords_serve_meanwhile(tmp_path, words):
    def interrupt(stage, done, total):
        if stage == "Embedding" and done > 100:
            assert [hit.id for hit in collection.search("w7")] == ["7"]
            raise KeyboardInterrupt

    with dotori.open(tmp_path, progress=interrupt) as collection:
        collection.add({"id": n, "title": f"w{n}"} for n in range(200))
        with pytest.raises(KeyboardInterrupt):
            collection.embed(function=words)
        with pytest.raises(dotori.DotoriError, match="dotori embed"):
            by_meaning(collection, "w7")
    with dotori.open(tmp_path) as collection:
        report = collection.embed(function=words)
    assert (report.documents, report.embedded) == (200, 200 - 128)


def test_the_old_model_serves_until_the_new_one_is_whole(shop, words):
    answers = []

    def shorter(texts):
        if "red car" in texts:
            answers.append(by_meaning(shop, "couch"))
        return [vector[:128] for vector in words(texts)]

    assert shop.embed(function=shorter).dimensions == 128
    assert answers == [["sofa"]]
    assert by_meaning(shop, "automobile") == ["car"]
    assert len(list(shop.folder.glob("vectors/text/*.vectors"))) == 1


def test_another_function_under_the_same_name_is_noticed(shop, words):
    assert shop.embed(function=type(words)(seed=1)).embedded == len(GOODS)
    assert by_meaning(shop, "couch") == ["sofa"]


def test_without_its_function_a_collection_keeps_working_by_keyword(shop, words, caplog):
    with dotori.open(shop.folder) as other:
        other.add([{"id": "van", "title": "blue van"}])
        assert "embed(function=...)" in caplog.text
        shutil.rmtree(shop.folder / "vectors")
        assert [hit.id for hit in other.search("van")] == ["van"]
        with pytest.raises(dotori.DotoriError, match="function"):
            by_meaning(other, "van")
        assert other.embed(function=words).embedded == 1


def overwrite_the_end(folder):
    (segment,) = folder.glob("text/*.vectors")
    segment.write_bytes(segment.read_bytes()[:-2] + b"!!")


@pytest.mark.parametrize(
    "damage",
    [shutil.rmtree, overwrite_the_end, lambda folder: (folder / "text/manifest").write_text("?")],
)
def test_a_damaged_index_is_rebuilt_without_the_model(shop, words, damage):
    shop.close()
    damage(shop.folder / "vectors")
    with dotori.open(shop.folder) as reopened:
        assert by_meaning(reopened, vector=words.vector("sofa")) == ["sofa"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "not a name!"}, "neither a folder nor"),
        ({"function": lambda texts: [1.0, 2.0]}, "as many vectors"),
        ({"function": lambda texts: [[float("nan")]] * len(texts)}, "NaN"),
        ({"fields": ["titel"]}, 'Did you mean "title"'),
        ({"pooling": "sum"}, "pooling"),
    ],
)
def test_a_bad_request_changes_nothing(shop, options, message):
    before = shop.settings
    with pytest.raises(dotori.DotoriError, match=message):
        shop.embed(**options)
    assert shop.settings == before
    assert by_meaning(shop, "couch") == ["sofa"]


def test_turning_it_off_goes_back_to_keywords(shop, words):
    shop.embed(off=True)
    shop.add([{"id": "van", "title": "blue van"}])
    assert shop.search("couch").total == 0
    assert not words.seen
    assert not list(shop.folder.glob("vectors/*/*"))


def test_documents_can_bring_their_own_vectors(collection, caplog):
    vectors = {"east": [5, 0], "north": "[0, 1e300]", "short": [1], "zero": [0, 0], "text": "no"}
    collection.add({"id": id, "title": id, "_vector": v} for id, v in vectors.items())
    report = collection.embed(vector_field="_vector")
    assert (report.model, report.documents, report.rejected) == (None, 2, 3)
    assert '"short": _vector is left out. It must be a list of 2 numbers' in caplog.text
    assert by_meaning(collection, vector=[0.1, 0.9]) == ["north"]
    assert [hit.id for hit in collection.search("east")] == ["east"]
    with pytest.raises(dotori.DotoriError, match=r"has 3 numbers.*have 2"):
        by_meaning(collection, vector=[1, 2, 3])
    with pytest.raises(dotori.DotoriError, match="may not read"):
        by_meaning(collection.view(fields=["title"]), vector=[1, 2])


def test_similar_works_from_content_alone_and_from_pictures(shop, words):
    shop.add([{"id": "auto", "title": "automobile"}])
    assert shop.similar("auto").hits[0].id == "car"
    shop.embed(function=words, image_vector_field="_image_vector")
    shop.update({"id": id, "_image_vector": v} for id, v in [("lamp", [1, 1]), ("sofa", [1, 2])])
    assert shop.similar("lamp").hits[0].id == "sofa"


def test_in_the_background_a_write_does_not_wait_for_the_model(shop, words):
    released = threading.Event()
    released.set()
    shop.embed(function=lambda texts: released.wait() and words(texts))
    shop._parts.vectors.embed_in_background()
    released.clear()
    shop.delete(["sofa"])
    shop.add([{"id": "bed", "title": "sofa bed"}])
    assert [hit.id for hit in shop.search("bed", strategy="keyword")] == ["bed"]
    assert "sofa" not in by_meaning(shop, vector=words.vector("sofa"))
    released.set()
    deadline = time.monotonic() + 30
    while by_meaning(shop, "couch") != ["bed"]:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (
            ["The care of oak tables", "Café chairs"] + ["Running shoes, size ten"] * 20,
            ENGLISH_MODEL,
        ),
        (["Galaxy Book Pro", "가벼운 노트북"], MULTILINGUAL_MODEL),
        (["Der Tisch ist aus Eiche und sehr schwer"], MULTILINGUAL_MODEL),
        ([], MULTILINGUAL_MODEL),
    ],
)
def test_the_default_model_suits_the_language(titles, expected):
    assert default_model(Settings(), [{"title": title} for title in titles]) == expected


def test_the_command_embeds_and_later_commands_keep_up(quick_cli, model, tmp_path):
    model(ENGLISH_MODEL)
    (tmp_path / "goods.json").write_text(json.dumps(GOODS))
    (tmp_path / "more.json").write_text('[{"id": "pup", "title": "puppy training"}]')
    quick_cli("add", "shop", "goods.json")
    report = json.loads(quick_cli("embed", "shop", "--json").stdout)
    assert (report["model"], report["documents"]) == (ENGLISH_MODEL, 3)
    quick_cli("add", "shop", "more.json")
    hits = json.loads(quick_cli("search", "shop", "teach my dog", "--json").stdout)["hits"]
    assert [hit["id"] for hit in hits] == ["pup"]
