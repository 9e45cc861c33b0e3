import numpy as np
import pytest
from scipy import sparse

from dotori.recommenders import History, Interactions, Labels
from dotori.recommenders.evidence import Catalogue, Evidence
from dotori.recommenders.panel import Panel
from dotori.recommenders.recommender import Taste

SIZE = 61


def _evidence(users, items, size=None, terms=None, vectors=(), published=None, **columns):
    size = size or max(items, default=0) + 1
    catalogue = Catalogue(
        np.arange(size) > 0,
        np.full(size, np.nan) if published is None else np.array(published, float),
        sparse.csr_array((size, 1)) if terms is None else sparse.csr_array(terms),
        vectors,
    )
    return Evidence(Interactions.of(users, items, **columns), catalogue)


@pytest.fixture(scope="session")
def evidence_of():
    return _evidence


@pytest.fixture(scope="session")
def taste_of():
    return lambda items, size=SIZE, context=None, **columns: Taste.of(
        History.of(items, **columns), size, context
    )


@pytest.fixture(scope="session")
def world():
    """Three clubs, of keys 1-20, 21-40 and 41-60. Each user likes one, and slights another."""
    random, rows = np.random.default_rng(1), []
    for user in range(240):
        club = user % 3
        liked = 1 + 20 * club + random.choice(20, 7, replace=False)
        slighted = 1 + 20 * ((club + 1) % 3) + random.choice(20, 3, replace=False)
        rows += [(user, item, 1, 5, club) for item in liked]
        rows += [(user, item, -1, 1, club) for item in slighted]
    users, items, weights, ratings, clubs = np.array(rows).T
    terms = np.zeros((SIZE, 10))
    keys = np.arange(1, SIZE)
    terms[keys, (keys - 1) // 20], terms[keys, 3 + keys % 7] = 9, 1
    return _evidence(
        users,
        items,
        SIZE,
        terms,
        weights=weights,
        ratings=ratings,
        baskets=users,
        times=1.7e9 + random.random(len(users)) * 1e7,
        contexts={"region": Labels(clubs.astype(np.int32), ["Seoul", "Busan", "Jeju"])},
    )


@pytest.fixture(scope="session")
def panel(world):
    return Panel.fit(world)
