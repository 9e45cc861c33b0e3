"""Store a collection in this release's format: ./dev run python -m tests.formats.make

It writes a folder named after the version: the collection, a backup, and what they must give back.
"""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import dotori
from dotori.store import guards
from dotori.store.sources import SOURCES_FILE, Sources
from tests.formats import scenery
from tests.servers import Server

TOPICS, EACH = 36, 6
QUERIES = {str(topic): f"subject{topic}" for topic in range(TOPICS)}
STRATEGIES = "default popular context content item_knn user_knn als gf_cf next together funk_svd"
EVIDENCE = {"users", "metrics"}

SETTINGS = {
    "weights": {"maker.name": 2},
    "synonyms": [["노트북", "랩톱"], {"query": "couch", "finds": ["sofa"]}],
    "rejected_synonyms": [["lamp", "sofa"]],
    "user_words": ["도토리묵무침"],
    "rules": {"launch": {"action": "pin", "ids": ["lamp"], "query": ["gift"]}},
    "search": {"caps": {"maker.name": 5}},
    "page": {"title": {"en": "Acorns", "ko": "도토리"}},
    # These three keep the date from changing what the collection gives.
    "signals": {"freshness": 0},
    "events": {"keep_requests_days": 365_000},
    "learning": {"retrain_hours": 0},
}
DOCUMENTS = [
    {"id": "laptop", "title": "가벼운 노트북", "maker": {"name": "Hana"}, "tags": ["new", "thin"]},
    {"id": "gone", "title": "discontinued stool"},
    {"id": "007", "title": "green sofa", "date": "2024-02-29", "stocked": True, "kg": 41.5},
    {"id": "lamp", "title": "lamp", "_vector": [0] * 31 + [1], "_image_vector": [1, 0, 0]},
    {"id": "torch", "title": "torch", "_image_vector": [0.9, 0.1, 0], "links": ["lamp"]},
    {"id": "jelly", "title": "도토리묵무침", "_image_vector": [0, 0, 1], "links": ["lamp", "007"]},
]
EVENTS = [
    {"user": "mina", "item": "lamp", "type": "view", "duration": 2.5, "context": {"city": "제주"}},
    {"user": "mina", "item": "laptop", "basket": "b1", "quantity": 2, "value": 1980, "id": "e1"},
    {"user": "mina", "item": "007", "rating": 4},
    {"item": "not-yet-added", "type": "cart"},
    {"user": "erased", "item": "lamp"},
]


def guides():
    """Those of a topic rank in the order of their places, until a ranker learns otherwise."""
    for topic, query in QUERIES.items():
        for place in range(EACH):
            text, price = query + " filler" * (3 + place), (int(topic) + 5 * place) % EACH
            yield {"id": f"{topic}-{place}", "text": text, "price": price}


def ratings():
    for user in range(40):
        for step in range(4):
            item, basket = f"{user % 4}-{(user // 4 + step) % EACH}", f"order-{user}"
            order = {"type": "purchase", "basket": basket, "context": {"region": user % 4}}
            yield {"user": f"u{user}", "item": item, **order}
            yield {"user": f"u{user}", "item": item, "rating": 4 + (user + step) % 2}


def fill(shop):
    shop.configure(SETTINGS)
    shop.add([*DOCUMENTS, *guides()])
    with scenery.manual(Path("site")):
        shop.crawl(scenery.SITE)
    scenery.write_database()
    shop.sync(scenery.DATABASE_URL, **scenery.SYNC)
    notes = scenery.write_files(Path("notes"), scenery.NOTES).resolve()
    shop.load(notes, base_url=scenery.NOTES_URL)
    forget_the_place_of(notes, shop)
    shop.update([{"id": "laptop", "price": 990}])
    shop.delete(["gone"])
    (shop.folder / "pictures").mkdir()
    (shop.folder / "pictures/dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')


def forget_the_place_of(notes, shop):
    """A collection records where its files were. They must not tell of the maker's machine."""
    with contextlib.closing(Sources(shop.folder)) as sources:
        sources.move(notes, Path("/nowhere/notes"))
    with contextlib.closing(sqlite3.connect(shop.folder / SOURCES_FILE)) as database:
        guards.add_functions(database)
        database.execute("VACUUM")


def train(shop):
    """Version 1 of the ranker prefers what is cheap, and version 2 the last guide of topic 0."""
    shop.track({**event, "timestamp": scenery.SAVED_AT + n} for n, event in enumerate(ratings()))
    cheap = {guide["id"].split("-")[0]: [guide["id"]] for guide in guides() if not guide["price"]}
    assert shop.train(queries=QUERIES, qrels=cheap).ranker.version == 1
    shop.simulate({"0": QUERIES["0"]}, {"0": [f"0-{EACH - 1}"]}, searches=1_000, users=1_000)
    assert shop.train().ranker.version == 2
    shop.erase_simulated()
    shop.embed(
        scenery.MODEL,
        function=scenery.hashed_words,
        vector_field="_vector",
        image_vector_field="_image_vector",
    )


def use(shop):
    shop.track({**event, "timestamp": scenery.SAVED_AT} for event in EVENTS)
    shop.erase_user("erased")
    shop.simulate({"1": "sofa"}, {"1": ["007"]}, searches=5)
    shop.search("subject2", user="mina")
    shop.experiments.start("words", arms=["keyword", "bm25"], salt="s", sequential=True)
    for user in ["mina", *(f"u{number}" for number in range(9))]:
        found = shop.search("green sofa", user=user)
        shop.track([{"user": user, "item": "007", "type": "click", "request_id": found.request_id}])
    shop.experiments.stop("words")
    arms = {"old": {"recommender": 1}, "new": {"recommender": 2}}
    shop.experiments.start("models", surface="recommend", arms=arms, salt="s", traffic=0.5)


def administer(folder):
    def run(*arguments):
        command = [sys.executable, "-m", "dotori", *arguments, "--json"]
        return json.loads(subprocess.check_output(command))

    admin_key = run("keys", "reset-admin", folder)["key"]
    with Server(folder, admin_key=None) as server:
        admin = server.client(admin_key, folder)

        def call(method, path, body=None):
            reply = admin.request(method, path, json=body).raise_for_status()
            return reply.json() if reply.content else None

        public = {"public": True, "filter": "stocked = true", "fields": ["title"]}
        keys = {
            "admin": {"key": admin_key},
            "reader": call("POST", "/keys", {"name": "reader", "actions": ["read"]}),
            "public": call("POST", "/keys", public),
            "revoked": call("POST", "/keys", {}),
        }
        call("DELETE", f"/keys/{keys['revoked']['id']}")
        call("PUT", "/publication", {"filter": "price = 990"})
        call("PATCH", "/judgments/graded", {"랩톱": {"laptop": 3, "lamp": 0}})
        task = call("POST", "/tasks", {"kind": "rebuild"})
        server.wait_for(lambda: call("GET", f"/tasks/{task['id']}")["finished_at"])
        graph = call("GET", "/graph")
    run("tasks", folder, "--submit", "train", "--options", '{"promote": false}')
    run("tasks", folder, "--submit", "backup", "--options", '{"keep": 2}', "--every", "7d")
    tasks, models = run("tasks", folder), run("models", folder)
    return {"keys": keys, "graph": graph, "tasks": tasks, "models": models}


def readings(shop):
    # No experiment reaches u0, whose lists would otherwise change when it ends.
    assert shop.experiments.arm_of("models", "u0") is None
    lists = {s: shop.recommend("u0", strategy=s, **scenery.PREVIEW) for s in STRATEGIES.split()}
    return {
        "documents": list(shop),
        "settings": SETTINGS,
        "events": list(shop.events()),
        "user": shop.export_user("mina"),
        "scores": {name: [hit.score for hit in results] for name, results in lists.items()},
        "ratings": shop.predict_ratings("u0", ["0-4", "0-5"]),
        "experiments": [experiment.model_dump(mode="json") for experiment in shop.experiments],
        "report": shop.experiments.report("words").model_dump(mode="json", include=EVIDENCE),
        "arms": {f"u{n}": shop.experiments.arm_of("models", f"u{n}") for n in range(12)},
    }


def make(target):
    with dotori.open("shop") as shop:
        fill(shop)
        train(shop)
        use(shop)
    expected = administer("shop")
    with dotori.open("shop") as shop:
        # After the rebuild, these leave the index with two segments and a file of deletions.
        shop.update([{"id": "laptop", "stocked": False}])
        expected |= readings(shop)
        target.mkdir()
        shop.backup(target / "backup.zip")
    (target / "backup.zip").chmod(0o644)
    shutil.make_archive(target / "collection", "zip", "shop")
    lines = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in expected.items())
    (target / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    release = Path(__file__).resolve().parent / version("dotori")
    if release.exists():
        sys.exit(f"{release} exists, and a released format is never made again.")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        make(release)
