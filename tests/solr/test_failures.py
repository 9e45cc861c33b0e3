import threading
import time
from contextlib import closing

import httpx
import pytest

import dotori
from dotori.model.errors import LimitExceeded, StorageError, Unavailable
from dotori.solr import Site
from dotori.solr.client import Client
from dotori.store.cluster import cluster_of
from dotori.store.documents import DocumentStore


def acorns(numbers, **fields):
    return [{"id": number, "title": "ripe acorn", **fields} for number in numbers]


def site_of(collection):
    return closing(Site.of(cluster_of(collection.folder), collection._parts.store.identity))


def eventually(is_true):
    deadline = time.monotonic() + 60
    while not is_true():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def collection(tmp_path, on_solr):
    with on_solr(tmp_path), dotori.open(tmp_path) as opened:
        opened.add(acorns(range(20)))
        yield opened


def test_a_writer_that_wakes_late_undoes_neither_a_change_nor_a_deletion(collection):
    index, store = collection._parts.text_index, collection._parts.store
    published = index._generations.manifest()
    unindexed = index.snapshot().manifest.model_copy(update={"sequence": 0})
    late, old = index._writer(unindexed), store.changes(0)
    collection.update([{"id": 0, "title": "walnut"}])
    collection.delete([1])
    late.apply(old)
    with pytest.raises(Unavailable, match="taken over"):
        index._publish(late, published)
    assert [hit.id for hit in collection.search("walnut")] == ["0"]
    assert collection.search("acorn").total == 18


def test_what_a_dead_writer_stored_is_indexed_by_another_server(collection, monkeypatch):
    monkeypatch.setattr("dotori.solr.watch.WATCH_SECONDS", 0.05)
    with dotori.open(collection.folder) as other, closing(DocumentStore(other.folder)) as store:
        store.put([("left", b'{"id":"left","title":"walnut"}')])
        eventually(lambda: other.search("walnut").total == 1)


def test_an_update_that_solr_accepts_and_drops_is_sent_again(collection, monkeypatch):
    post, dropped = Client.post, []

    def dropping_one(client, path, parameters, body=None, *rest, **options):
        if "update.chain" in parameters and not dropped:
            dropped.append(body)
            body = b"[]"
        return post(client, path, parameters, body, *rest, **options)

    monkeypatch.setattr(Client, "post", dropping_one)
    collection.add([{"id": "dropped", "title": "persimmon"}])
    assert (len(dropped), collection.search("persimmon").total) == (1, 1)


def test_a_rebuild_swaps_the_alias_and_no_search_or_write_notices(collection):
    with site_of(collection) as site:
        (before,) = site.collections()
        rebuild = threading.Thread(target=collection.rebuild)
        rebuild.start()
        earlier, size = collection._parts.text_index.snapshot(), 20
        while rebuild.is_alive():
            collection.add(acorns([size]))
            size += 1
            results = collection.search("acorn", filter="id EXISTS")
            assert (results.total, results.partial) == (size, False)
        (after,) = site.collections()
        assert site.manage("LISTALIASES")["aliases"][f"{site.prefix}text"] == after != before
    assert len(earlier.keys_passing(None)) >= 20
    assert collection.search("acorn").total == size


def test_an_index_that_solr_has_lost_is_built_again(collection, caplog):
    collection.embed(function=lambda texts: [[1.0, len(text)] for text in texts])
    with site_of(collection) as site:
        site.remove()
    assert collection.search("ripe", strategy="hybrid").total == 20
    assert "from the store" in caplog.text


def test_past_its_limits_a_request_is_refused_and_no_document_is_lost(collection, caplog):
    wide = {"id": "wide", **{f"f{number}": number for number in range(1_010)}}
    collection.add([wide])
    assert "stored, but not searched" in caplog.text
    assert collection.get("wide") == wide
    assert collection.search(filter="f5 = 5").total == 1
    with pytest.raises(LimitExceeded, match="1,000 fields"):
        collection.search(filter="f1009 = 1009")
    assert collection.search(filter=" OR ".join(f"f{n} = {n}" for n in range(400))).total == 1
    with pytest.raises(LimitExceeded, match="booleanClauses"):
        collection.search(filter=" OR ".join(f"f{n} IN [{n}, a]" for n in range(900)))
    collection.add([{"id": "long", "title": (words := " ".join(f"w{n}" for n in range(1_500)))}])
    assert collection.search(words, typos=False, strategy="bm25").total == 1
    with pytest.raises(LimitExceeded, match="booleanClauses"):
        collection.search(words, match="all", strategy="bm25")


def test_large_facets_and_groups_are_cut_or_estimated(collection, monkeypatch):
    collection.add({"id": n, "tag": n.bit_length()} for n in range(1_024))
    monkeypatch.setattr("dotori.solr.counting.MAX_FACET_VALUES", 2)
    monkeypatch.setattr("dotori.solr.counting.EXACTLY_GROUPED", 100)
    assert collection.search(facets=["tag"]).facets == {"tag": {10: 512, 9: 256}}
    assert collection.search(group_by="tag").total == pytest.approx(11, abs=1)


def test_a_wrong_address_is_named(solr_urls):
    client = Client([solr_urls[0].removesuffix("/solr")])
    with closing(client), pytest.raises(StorageError, match="ends in /solr"):
        client.post("admin/collections", {"action": "LIST"})


def test_a_dead_node_costs_nothing_with_two_copies_and_is_flagged_with_one(
    tmp_path, on_solr, solr_nodes, monkeypatch
):
    with (
        on_solr(tmp_path / "one", shards=3, replicas=1) as single,
        on_solr(tmp_path / "two", shards=3, replicas=2) as double,
        dotori.open(single) as fragile,
        dotori.open(double) as sturdy,
    ):
        for each in (fragile, sturdy):
            each.add(acorns(range(60), kind="nut"))
        with site_of(fragile) as site:
            asked = {"action": "CLUSTERSTATUS", "collection": site.collections()[0]}
        layout = httpx.get(f"{solr_nodes[0].url}/admin/collections", params=asked, trust_env=False)
        victim = next(node for node in solr_nodes if node.url in layout.text)
        victim.stop()
        try:
            whole = sturdy.search("acorn")
            assert (whole.total, whole.partial) == (60, False)
            some = fragile.search("acorn", facets=["kind"], limit=60)
            assert some.to_dict()["partial"] and fragile.recommend().partial
            assert 0 < some.total == len(some.hits) == some.facets["kind"]["nut"] < 60
            with pytest.raises(Unavailable, match="shard"):
                fragile.suggest("aco")
            with pytest.raises(Unavailable, match="out of reach"):
                fragile.evaluate({"q": "acorn"}, {"q": {"1": 1}})
            with monkeypatch.context() as patch, pytest.raises(Unavailable, match="is safe"):
                patch.setattr("dotori.solr.shards.WRITE_PATIENCE", 1)
                fragile.add(acorns(range(60, 90)))

            sturdy.add(acorns(range(60, 90)))
            assert sturdy.search("acorn").total == 90
        finally:
            victim.start()
        eventually(lambda: fragile.search("acorn").total == 90)
        assert not fragile.search("acorn").partial
        assert {sturdy.search("acorn").total for _ in range(10)} == {90}
