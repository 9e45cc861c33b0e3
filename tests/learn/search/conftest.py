import shutil

import numpy as np
import pytest

import dotori

TOPICS = 40
EACH = 14


def _documents():
    """A topic's documents get longer, and so rank lower. Its last is linked to and recent."""
    return [
        {
            "id": f"{topic}-{place}",
            "title": f"subject{topic} guide",
            "text": f"subject{topic} " + "filler " * (3 + place),
            "price": (7 * topic + 5 * place) % EACH,
            "date": f"{2010 + place}-01-01",
            "links": [f"{topic}-{EACH - 1}"],
            "shelf": "odd" if place % 2 else "even",
        }
        for topic in range(TOPICS)
        for place in range(EACH)
    ]


@pytest.fixture(scope="session")
def queries():
    return {str(topic): f"subject{topic} guide" for topic in range(TOPICS)}


@pytest.fixture(scope="session")
def copy_of(tmp_path_factory):
    opened = []

    def copy(folder):
        opened.append(
            dotori.open(shutil.copytree(folder, tmp_path_factory.mktemp("copy") / "shop"))
        )
        return opened[-1]

    yield copy
    for collection in opened:
        collection.close()


@pytest.fixture(scope="session")
def fresh_folder(tmp_path_factory):
    with dotori.open(tmp_path_factory.mktemp("fresh")) as collection:
        collection.add(_documents())
    return collection.folder


@pytest.fixture
def fresh(copy_of, fresh_folder):
    return copy_of(fresh_folder)


@pytest.fixture(scope="session")
def wanted(copy_of, fresh_folder, queries):
    """For each query but the last five, one hit from the middle of its first page."""
    shop, random = copy_of(fresh_folder), np.random.default_rng(0)
    logged = list(queries.items())[:-5]
    return {id: [shop.search(text).hits[random.integers(6)].id] for id, text in logged}


@pytest.fixture(scope="session")
def taught(copy_of, fresh_folder, queries, wanted):
    """The folder of a collection with a promoted ranker, and the ranker's report."""
    with copy_of(fresh_folder) as shop:
        shop.simulate(queries, wanted, searches=1_500, users=1_000)
        return shop.folder, shop.train().ranker


@pytest.fixture
def ranked(copy_of, taught):
    return copy_of(taught[0])


@pytest.fixture(scope="session")
def few_clicks_folder(copy_of, fresh_folder, queries):
    """Enough for a ranker of a few queries. Nobody returns, so no recommender is validated."""
    with copy_of(fresh_folder) as shop:
        clicks = []
        for user in range(240):
            found = shop.search(queries[str(user % 4)], user=user)
            clicks.append({"user": user, "item": found.hits[3].id, "request_id": found.request_id})
        shop.track(clicks)
    return shop.folder


@pytest.fixture
def clicked(copy_of, few_clicks_folder):
    return copy_of(few_clicks_folder)
