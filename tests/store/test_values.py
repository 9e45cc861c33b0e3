"""Whatever goes into either database comes out the same."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dotori.model.documents import MAX_ID_LENGTH, encode
from dotori.model.errors import InvalidRequest, StorageError
from dotori.model.event_settings import EventSettings
from dotori.store import batches
from dotori.store.database import Database
from dotori.store.documents import DocumentStore
from dotori.store.events.exposures import deeds, exposures
from dotori.store.judgments import JudgmentStore
from tests.store.test_events import search_by

TABLE = ["CREATE TABLE t (name TEXT PRIMARY KEY, number NUMERIC, content BLOB)"]
# It does not compress, so no index can hold it whole.
LONGEST = "".join(map(chr, random.Random(0).choices(range(0xAC00, 0xD7A4), k=MAX_ID_LENGTH)))
AWKWARD = ["a\0b", "\1\1", "'; DROP TABLE documents; --", '"{a,b}\\', "NULL", "?1 $1 %s", LONGEST]

shares_fixtures = settings(max_examples=30, suppress_health_check=list(HealthCheck))


@pytest.fixture
def database(folder):
    with closing(Database(folder / "t.sqlite", [TABLE])) as opened:
        yield opened


@shares_fixtures
@given(
    st.dictionaries(
        st.text("\0\1\2aAbBé가_ '\\😀"),
        st.tuples(st.floats(-1e15, 1e15) | st.integers(-(2**63), 2**63 - 1), st.binary()),
    )
)
def test_values_are_kept_and_text_sorts_by_its_bytes(database, rows):
    given = [(name, *values) for name, values in rows.items()]
    with database.writing() as connection:
        connection.execute("DELETE FROM t")
        connection.executemany("INSERT INTO t VALUES (?, ?, ?)", given)
    with database.reading() as connection:
        assert list(connection.stream("SELECT * FROM t ORDER BY name")) == sorted(given)


def test_a_transaction_that_fails_leaves_nothing(database):
    with pytest.raises(StorageError), database.writing() as connection:
        connection.executemany("INSERT INTO t (name) VALUES (?)", [["a"], ["b"], ["a"]])
    with pytest.raises(InvalidRequest, match="Unicode"), database.writing() as connection:
        connection.executemany("INSERT INTO t (name) VALUES (?)", [["a"], ["\ud800"]])
    with database.reading() as connection:
        assert connection.execute("SELECT * FROM t").fetchall() == []


def test_a_later_format_is_refused(database, folder):
    Database(folder / "t.sqlite", [TABLE, ["ALTER TABLE t ADD COLUMN more TEXT"]]).close()
    with pytest.raises(StorageError, match=r"format 2.*Upgrade Dotori"):
        Database(folder / "t.sqlite", [TABLE])


@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_any_text_may_be_an_id(collection, text):
    collection.add([{"id": text, "title": text}, {"id": "a"}])
    event = dict.fromkeys(("item", "user", "basket", "request_id", "id"), text)
    event |= {"type": "purchase", "timestamp": 1_700_000_000.123, "context": {"at": text[:20]}}
    assert [collection.track([event]).tracked for _ in range(2)] == [1, 0]
    assert (collection.get(text)["title"], list(collection.events(text))) == (text, [event])

    behaviour, details = collection._parts.behaviour, {"experiment": "x", "milliseconds": 1}
    shown = search_by(text, text, [text])._replace(id="r", trial=text, details=details | event)
    behaviour.requests.add(shown, EventSettings())
    collection.track([{"item": text, "type": "purchase", "request_id": "r"}])
    assert list(behaviour.requests.read(text)) == [shown]
    assert behaviour.requests.times_on_trial() == {text: 1}
    assert behaviour.requests.trials_won([text, "a"]) == [1, 0]
    period = "x", shown.timestamp, shown.timestamp + 600
    assert [(e.user, e.clicked) for e in exposures(behaviour.events, *period)] == [(text, [text])]
    assert [(d.user, d.is_from_exposure) for d in deeds(behaviour.events, *period)] == [
        (text, True)
    ]

    with closing(JudgmentStore(collection.folder)) as judgments:
        judgments.change("set", {text: {text: 1}})
        judgments.change("set", {text: {text: 2}})
        assert judgments.get("set") == {text: {text: 2}}
    assert collection.erase_user(text) == {"events": 1, "requests": 1}
    assert (collection.delete([text]), len(collection)) == (1, 1)


def test_random_writes_leave_what_a_dictionary_would_hold(folder, monkeypatch):
    monkeypatch.setattr(batches, "ROWS_PER_STATEMENT", 4)
    chance, expected = random.Random(1), {}
    with closing(DocumentStore(folder)) as store:
        for _ in range(60):
            ids = [str(chance.randrange(25)) for _ in range(chance.randrange(10))]
            if deletes := chance.random() < 0.3:
                changes = [(id, None) for id in ids if id in expected]
            else:
                changes = [(id, {"id": id, "n": chance.randrange(2)}) for id in ids]
            count = 0
            for id, document in changes:
                count += expected.get(id) != document
                expected[id] = document
            done = store.delete(ids) if deletes else store.put([encode(d) for _, d in changes])
            assert done == count
        assert store.keys_of(list(expected)) == {id: key for key, id in enumerate(expected, 1)}
        assert list(store.documents()) == list(filter(None, expected.values()))


def test_a_follower_misses_no_change_of_several_writers(folder):
    def write(name):
        with closing(DocumentStore(folder)) as own:
            for n in range(25):
                own.put([encode({"id": f"{name}{n}"})])

    seen, after = [], 0
    with closing(DocumentStore(folder)) as store, ThreadPoolExecutor(4) as threads:
        writers = [threads.submit(write, name) for name in "abcd"]
        while not all(writer.done() for writer in writers) or after < store.sequence():
            seen += store.changes(after).sequences
            after = max(seen, default=0)
    assert seen == list(range(1, 101))


def test_an_iteration_sees_one_moment_and_may_be_left(collection):
    collection.add({"id": n} for n in range(500))
    for _ in range(10):
        next(iter(collection))
    seen = 0
    for seen, _ in enumerate(collection, start=1):
        if seen == 1:
            collection.delete(range(500))
    assert (seen, list(collection)) == (500, [])
