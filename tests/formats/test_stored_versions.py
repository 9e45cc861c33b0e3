"""Every release's collection, and its backup, must give back all that was stored in it."""

import json
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

import dotori
from dotori.learn import packing
from dotori.store.catalog import DATABASES
from tests.formats import scenery
from tests.servers import Server, ids, refusal, token_for

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))


def kept(now, then):
    """`now` without the names that later releases have added to it."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: kept(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(kept, now, then))
    return then if isinstance(then, float) and now == pytest.approx(then) else now


def assert_holds(now, then):
    assert then and kept(now, then) == then


def found(shop, query="", **options):
    return [hit.id for hit in shop.search(query, log=False, **options)]


def changes(report):
    return report.added, report.changed, report.removed


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def expected(release):
    return json.loads((release / "expected.json").read_bytes())


@pytest.fixture(scope="module", params=["collection", "backup"])
def original(request, release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored") / "shop"
    if request.param == "backup":
        dotori.restore(folder, release / "backup.zip")
    else:
        shutil.unpack_archive(release / "collection.zip", folder)
    return folder


@pytest.fixture
def shop(original, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with dotori.open(shutil.copytree(original, "shop"), create=False) as opened:
        yield opened


def test_each_released_database_is_still_known(release):
    with ZipFile(release / "collection.zip") as archive:
        stored = {name for name in archive.namelist() if name.endswith(".sqlite")}
    assert len(stored) >= 10 and stored <= set(DATABASES)


def test_the_latest_release_holds_every_kind_of_model():
    with ZipFile(RELEASES[-1] / "collection.zip") as archive:
        stored = b"".join(archive.read(n) for n in archive.namelist() if n.endswith(".model"))
    assert [kind for kind in packing.TYPES if f'["{kind}",'.encode() not in stored] == []


def test_nothing_tells_of_the_machine_that_made_it(release):
    contents = {"expected.json": (release / "expected.json").read_bytes()}
    for path in release.glob("*.zip"):
        with ZipFile(path) as archive:
            contents |= {f"{path.name}/{name}": archive.read(name) for name in archive.namelist()}
    place = rb"/(tmp|home|root|var|private|Users)/|[A-Z]:\\\w{3}|file:/|127\.0\.0\.1|localhost"
    assert [name for name, content in contents.items() if re.search(place, content)] == []


def test_documents_and_settings(shop, expected):
    assert list(shop) == expected["documents"]
    assert (len(shop), shop.get("007")["kg"], shop.get(7)) == (len(list(shop)), 41.5, None)
    settings = shop.settings.model_dump(mode="json")
    assert_holds(settings | {"synonyms": []}, expected["settings"] | {"synonyms": []})


def test_a_deleted_document_stays_so_and_keeps_its_place(shop):
    assert ("gone" in shop, found(shop, "discontinued", strategy="bm25")) == (False, [])
    shop.embed(scenery.MODEL, function=scenery.hashed_words)
    shop.add([{"id": "gone"}])
    assert found(shop, limit=3) == ["laptop", "gone", "007"]


@pytest.mark.parametrize("rebuilt", [False, True])
def test_searches(shop, rebuilt):
    if rebuilt:
        shop.rebuild()
    queries = ["랩톱", "shxmqnr", "couch", '"green sofa"', "도토리묵무침을", "gift"]
    best = [found(shop, query, strategy="keyword") for query in queries]
    assert best == [["laptop"], ["laptop"], ["007"], ["007"], ["jelly"], ["lamp"]]
    assert found(shop, "polishing", strategy="keyword", filter="title = Care")
    assert found(shop, filter="date = 2024-02-29 AND stocked = true") == ["007"]
    assert found(shop, sort="price:desc", limit=1) == ["laptop"]
    assert shop.search(facets=["tags"]).facets == {"tags": {"new": 1, "thin": 1}}
    assert shop.suggest("ㄴㅌㅂ") == ["가벼운 노트북"]


def test_vectors_serve_with_no_model(shop):
    assert found(shop, vector=[0] * 31 + [1], limit=1) == ["lamp"]
    assert found(shop, vector=scenery.hashed_words(["green sofa"])[0], limit=1) == ["007"]
    assert shop.similar("lamp", strategy="image").hits[0].id == "torch"
    report = shop.embed(scenery.MODEL, function=scenery.hashed_words)
    assert (report.documents, report.embedded) == (len(shop), 0)


def test_events_and_the_request_log(shop, expected):
    assert_holds(list(shop.events()), expected["events"])
    assert_holds(shop.export_user("mina"), expected["user"])
    ranked, tested = shop.export_user("mina")["requests"]
    assert all(ranked["features"][id]["text:text"] for id in ranked["items"])
    assert (ranked["query"], tested["query"]) == ("subject2", "green sofa")
    assert shop.track(expected["events"][:100]).duplicates == 100
    assert list(shop.events("erased")) == []
    assert [hit.id for hit in shop.buy_again("mina")] == ["laptop"]
    assert shop.erase_simulated()["requests"] == 5


def test_the_recommender(shop, expected, quick_cli):
    assert_holds(json.loads(quick_cli("models", "shop", "--json").stdout), expected["models"])
    for strategy, scores in expected["scores"].items():
        results = shop.recommend("u0", strategy=strategy, **scenery.PREVIEW)
        assert [hit.score for hit in results] == pytest.approx(scores, rel=1e-3), strategy
    assert shop.predict_ratings("u0", ["0-4", "0-5"]) == pytest.approx(expected["ratings"], 1e-3)
    assert shop.rollback("recommender") == 1
    liked = shop.recommend(history=["2-0", "2-1"], limit=3, log=False)
    assert [hit.id[:2] for hit in liked] == ["2-"] * 3


def test_the_ranker(shop):
    def best(query):
        return found(shop, query, limit=1, semantic_weight=0)[0]

    shop.embed(scenery.MODEL, function=scenery.hashed_words)
    assert found(shop, "subject1", strategy="keyword")[0] == "1-0"
    assert (best("subject0"), best("subject1")) == ("0-5", "1-1")
    assert shop.rollback("ranker") == 1
    assert (best("subject0"), best("subject1")) == ("0-0", "1-1")


def test_experiments(shop, expected):
    experiments = shop.experiments
    assert_holds([each.model_dump(mode="json") for each in experiments], expected["experiments"])
    assert {u: experiments.arm_of("models", u) for u in expected["arms"]} == expected["arms"]
    assert_holds(experiments.report("words").model_dump(mode="json"), expected["report"])
    # With its requests expired, only the report that was saved at the stop is left.
    shop.configure({"events": {"keep_requests_days": 0}})
    assert_holds(experiments.report("words").model_dump(mode="json"), expected["report"])
    # After a rollback, only the experiment still has a copy of version 2.
    second = shop.models().recommender[0]
    shop.rollback("recommender")
    experiments.ship("models", "new")
    shipped = shop.models().recommender[0]
    assert (shipped.version, shipped.report.events) == (3, second.report.events)


def test_a_crawl_goes_on_from_what_it_knew(shop):
    shop.embed(scenery.MODEL, function=scenery.hashed_words)
    with scenery.manual(Path("site")) as site:
        assert changes(shop.crawl(scenery.SITE)) == (0, 0, 0)
        (site / "returns.html").unlink()
        assert shop.crawl(scenery.SITE).removed == 1


def test_a_sync_goes_on_from_what_it_knew(shop):
    assert [(status.name, status.documents) for status in shop.sync_status()] == [("stock", 3)]
    scenery.write_database("DELETE FROM stock WHERE id = 2")
    assert changes(shop.sync(scenery.DATABASE_URL, **scenery.SYNC)) == (0, 0, 1)
    assert "stock-2" not in shop


def test_a_folder_goes_on_from_what_it_knew(shop):
    notes = scenery.write_files(Path("notes"), scenery.NOTES)
    (notes / "draft.md").unlink()
    assert changes(shop.load(notes)) == (0, 0, 1)


def test_tasks_keys_judgments_and_links(shop, expected, quick_cli):
    # A server would expire the finished task, and run the others.
    listed = json.loads(quick_cli("tasks", "shop", "--json").stdout)
    assert_holds(listed, expected["tasks"])
    assert [task["status"] for task in listed["tasks"]] == ["queued", "succeeded"]
    quick_cli("tasks", "shop", "--cancel", listed["tasks"][0]["id"])
    quick_cli("tasks", "shop", "--unschedule", listed["schedules"][0]["id"])

    keys = expected["keys"]
    with Server("shop", admin_key=None) as server:
        admin, reader, public, revoked = (
            server.client(keys[name]["key"], "shop")
            for name in ("admin", "reader", "public", "revoked")
        )
        assert_holds(reader.get("/graph").json(), expected["graph"])
        assert refusal(reader.get("/search")) == (403, "forbidden")
        assert refusal(revoked.get("/search")) == (401, "unauthorized")
        (hit,) = public.get("/search").json()["hits"]
        assert hit["document"] == {"id": "007", "title": "green sofa"}
        assert ids(server.client(token_for(keys["public"]), "shop").get("/search")) == ["007"]
        anyone = server.client(None, "shop")
        assert ids(anyone.get("/search")) == ["laptop"]
        assert anyone.get("/pictures/dot.svg").text.startswith("<svg")
        grades = admin.get("/judgments/graded").json()["grades"]
        assert grades == {"랩톱": {"laptop": 3, "lamp": 0}}
