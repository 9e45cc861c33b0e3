"""A collection in a folder that its reader may not write to."""

import os
import sys

import pytest

import dotori
from dotori.model.errors import StorageError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")


@pytest.fixture
def folder(tmp_path):
    with dotori.open(path := tmp_path / "a shop?") as shop:
        shop.add([{"id": "a", "title": "acorn", "links": ["b"]}, {"id": "b", "title": "oak"}])
    return path


@pytest.fixture
def reader(folder, monkeypatch):
    """Root may write anywhere, so the check of permissions is told what others would be."""

    def opened():
        with monkeypatch.context() as patch:
            patch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
            shop = dotori.open(folder)
            shop.recommend("someone")
            return shop

    return opened


def test_it_answers_and_refuses_writes_and_leaves_no_trace(folder, reader, caplog):
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    with reader() as shop:
        assert [hit.document["title"] for hit in shop.search("acorn", user="u")] == ["acorn"]
        assert shop.suggest("aco") and shop.get("b") and len(shop.recommend("u").hits) == 2
        for write in lambda: shop.add([{"id": "c"}]), lambda: shop.track([{"item": "a"}]):
            with pytest.raises(StorageError, match="read-only"):
                write()
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before
    assert not caplog.records


def test_it_sees_what_its_owner_writes(folder, reader):
    with reader() as shop:
        with dotori.open(folder) as owner:
            owner.add([{"id": "c", "title": "elm"}])
        assert shop.search("elm").hits[0].document["id"] == "c"
        with dotori.open(folder) as owner:
            owner.add([{"id": "d", "title": "ash"}])
            assert shop.search("ash").hits[0].document["id"] == "d"
