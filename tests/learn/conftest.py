import numpy as np
import pytest

import dotori

DAY = 86_400
START = 1_700_000_000
CLUBS = ("camping", "cooking", "chess", "cycling")


def _items():
    return [
        {"id": f"{club}-{number}", "title": f"{club} {100 * shelf + number}", "club": club}
        for shelf, club in enumerate(CLUBS)
        for number in range(40)
    ]


def _events(users, each=8, timed=True):
    """Each user buys from one club, and more often from the start of it."""
    random, chances = np.random.default_rng(0), 1 / np.arange(3, 43)
    return [
        {"user": f"u{user}", "item": f"{CLUBS[user % 4]}-{number}"}
        | ({"timestamp": START + int(random.integers(100 * DAY))} if timed else {})
        for user in range(users)
        for number in random.choice(40, each, replace=False, p=chances / chances.sum())
    ]


@pytest.fixture(scope="session")
def events_of():
    return _events


@pytest.fixture
def shop(collection):
    collection.add(_items())
    return collection


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A collection with events enough for every stage, and its report."""
    with dotori.open(tmp_path_factory.mktemp("trained")) as collection:
        collection.add(_items())
        collection.track(_events(240))
        yield collection, collection.train(group_by="club")
