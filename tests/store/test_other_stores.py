import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from dotori.model.access import Grant, KeyRequest
from dotori.store import tasks
from dotori.store.embeddings import EmbeddingStore
from dotori.store.events.users import active_users
from dotori.store.frontier import Frontier, Page
from dotori.store.keys import KeyStore, digest_of
from dotori.store.sources import Log, Root, SourceFile, Sources
from dotori.store.syncs import SyncState, SyncStore
from dotori.store.tasks import TaskStore, Work


@pytest.fixture
def queue(folder):
    with closing(TaskStore(folder)) as opened:
        yield opened


def work(id):
    return Work(id=id, kind="rebuild", options={"text": "\0"}, local=True)


def test_each_task_starts_once_however_many_ask(queue):
    ids = [queue.add(work(f"{n:02}")).id for n in range(20)]
    with ThreadPoolExecutor(4) as threads:
        started = filter(None, threads.map(lambda _: queue.start_next(), range(30)))
    assert sorted(task.id for task in started) == ids


def test_a_task_goes_through_its_statuses(queue, monkeypatch):
    for id in "abc":
        queue.add(work(id))
    queue.cancel("c")
    queue.interrupt(queue.start_next().id, crashed=True)
    again = queue.start_next()
    assert (again.id, again.attempts, again.crashes, again.local) == ("a", 2, 1, True)
    queue.finish("a", {"n": 1})
    queue.cancel(queue.start_next().id)
    assert [task.status for task in queue.active()] == ["cancelling"]
    queue.interrupt("b", crashed=False)
    assert [task.id for task in queue.latest(5, 0, "cancelled", None)] == ["c", "b"]
    assert (queue.get("a").result, queue.get("a").options) == ({"n": 1}, {"text": "\0"})
    monkeypatch.setattr(tasks, "KEPT_TASKS", 1)
    queue.expire(time.time())
    assert [task.id for task in queue.latest(5, 0, None, None)] == ["b"]


def test_missed_turns_of_a_schedule_make_one_task(queue):
    first = queue.add_schedule(work("z"), every=10).next_at.timestamp()
    queue.enqueue_due(first + 27)
    assert queue.schedules()[0].next_at.timestamp() == pytest.approx(first + 30, abs=0.01)
    assert [task.schedule for task in queue.latest(5, 0, "queued", "rebuild")] == ["z"]
    assert (queue.remove_schedule("z").id, queue.ids_in_use()) == ("z", set())


def test_keys_are_listed_in_order_and_can_be_revoked(folder):
    with KeyStore(folder) as keys:
        made = [keys.create(KeyRequest(public=n % 2 == 1)) for n in range(6)]
        keys.revoke(made[0].id)
        assert [key.id for key in keys.keys()] == [key.id for key in made[1:]]  # noqa: SIM118
        assert [bool(keys.find(digest_of(key.key))) for key in made[:2]] == [False, True]
        assert (keys.signer(made[1].id)[1], keys.signer(made[2].id)) == (
            made[1].signing_secret,
            None,
        )
        keys.publish(Grant())
        keys.publish(grant := Grant(filter="a = 1"))
        assert keys.publication() == grant


def test_embeddings_are_kept_by_model_and_text(folder):
    vector, digests = np.array([0.5, -1], np.float32), [-(2**63), 0, 2**63 - 1]
    with closing(EmbeddingStore(folder)) as embeddings:
        for model in ("old", "new", "new"):
            embeddings.put(model, dict.fromkeys(digests, vector))
        embeddings.keep_only("new", digests[::2])
        found = embeddings.get("new", digests)
        assert {d: v.tolist() for d, v in found.items()} == {d: [0.5, -1] for d in digests[::2]}
        assert embeddings.get("old", digests) == embeddings.get("new", []) == {}


def test_the_frontier_knows_what_each_crawl_has_done(folder):
    page = Page("http://a/", 0, None, None, "d", "f", "s", None, [["http://a/b", "글"]])
    with closing(Frontier(folder, "one")) as one, closing(Frontier(folder, "two")) as two:
        one.record([(page, "added"), (page := page._replace(etag="e"), "changed")])
        one.settle([], {"http://a/old": page.url})
        assert (one.done(), two.done(), list(two.pages())) == ({page.url: "changed"}, {}, [page])
        assert two.aliases() == {"http://a/old": page.url}
        two.settle([page.url], {"http://a/old": None})
        assert (one.done(), one.aliases()) == ({}, {})


def test_a_file_replaces_any_with_its_path_or_its_id(folder):
    a, b = (SourceFile(Path(f"/notes/{name}\udcff"), name, "url", "1") for name in "ab")
    with closing(Sources(folder)) as sources:
        sources.save(roots=[Root(Path("/notes"), "notes")], files=[b, a], logs=[Log(a.path, "a")])
        assert (sources.files(), sources.links_are_due()) == ([b, a], True)
        sources.save(files=[both := a._replace(id="b")], links={"b": [("a", "text")]})
        sources.mark_linked()
        sources.forget(["unknown"])
        assert (sources.files(), sources.links_are_due()) == ([both], False)
        sources.move(Path("/notes"), Path("/moved"))
        assert sources.logs() == [Log(Path("/moved/a\udcff"), "a")]
        assert list(sources.links()) == [("b", [["a", "text"]])]


def test_a_synced_row_belongs_to_the_first_sync_that_claims_it(folder):
    with closing(SyncStore(folder)) as syncs:
        syncs.save(SyncState("one", "db", "table"))
        syncs.claim("one", ["a", "b"])
        syncs.claim("two", ["b", "c"])
        syncs.stamp({"a": "1"})
        assert (list(syncs.all()), syncs.stamps("one")) == (["one"], {"a": "1", "b": None})
        assert syncs.owners(["b", "c", "d"]) == {"b": "one", "c": "two"}


def test_active_users_come_from_the_latest_back(collection):
    collection.track({"user": u, "item": "a", "timestamp": t} for t, u in enumerate("uvu", 1))
    assert active_users(collection._parts.behaviour.events, 5) == [("u", 2, 3), ("v", 1, 2)]
