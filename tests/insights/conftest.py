import time

import pytest

TITLES = [
    "가벼운 노트북",
    "게이밍 노트북",
    "노트북 가방",
    "캠핑 텐트",
    "red sofa",
    "blue sofa",
    "desk lamp",
]


@pytest.fixture
def shop(collection):
    collection.add({"id": number, "title": title} for number, title in enumerate(TITLES))
    return collection


@pytest.fixture
def act(shop):
    """Search some seconds after the last search, and click or buy the hits at some places."""
    now = time.time() - 86_400

    def search(query, user="u", click=(), buy=(), after=5, **options):
        nonlocal now
        now += after
        results = shop.search(query, user=user, simulated_at=now, **options)
        about = {"user": user, "request_id": results.request_id}
        deeds = [("click", place) for place in click] + [("purchase", place) for place in buy]
        if deeds:
            shop.track([{"type": t, "item": results.hits[p].id, **about} for t, p in deeds])
        return results

    return search
