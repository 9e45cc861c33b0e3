import time

import pytest

PLAIN, BRANDED = [f"t{n}" for n in range(12)], [f"b{n}" for n in range(12)]


@pytest.fixture
def shop(collection):
    """By default the titles lead a search for "lamp". In the second of `arms`, the brands do."""
    collection.add({"id": id, "title": f"lamp {id}", "brand": "plain"} for id in PLAIN)
    collection.add({"id": id, "title": f"thing {id}", "brand": "lamp"} for id in BRANDED)
    return collection


@pytest.fixture
def arms():
    return {"titles": "default", "brands": {"settings": {"weights": {"brand": 100, "title": 0.1}}}}


@pytest.fixture
def wait(monkeypatch):
    """Move the clock on by some days."""

    def by(days):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + days * 86_400)

    return by


@pytest.fixture
def visit(shop):
    """Each user searches once, and clicks and buys the first of three hits that they like."""

    def run(users, likes=lambda id: id.startswith("b"), **more):
        events = []
        for user in range(users):
            results = shop.search("lamp", user=user, limit=3)
            for item in [hit.id for hit in results if likes(hit.id)][:1]:
                about = {"user": user, "item": item, "request_id": results.request_id}
                events += [about | {"type": "click"}, about | {"type": "purchase", **more}]
        shop.track(events)

    return run
