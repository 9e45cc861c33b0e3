"""Every test of a store that takes `folder` or `collection` runs on both databases."""

import pytest

import dotori
from dotori.store import cluster


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.cluster)])
def folder(request, tmp_path):
    (path := tmp_path / "collection").mkdir()
    if request.param == "postgres":
        url = request.getfixturevalue("postgres_url")
        cluster.create(path, cluster.Cluster(name="shop", store=url, index=()))
    return path


@pytest.fixture
def collection(folder):
    with dotori.open(folder) as opened:
        yield opened
