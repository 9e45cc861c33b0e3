import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dotori.model.retrieval import Allowed
from dotori.vectors import cells, snapshot
from dotori.vectors.codes import Codes
from dotori.vectors.folder import VectorFolder
from dotori.vectors.manifest import Edition, Recipe
from dotori.vectors.models.encoders import unit
from dotori.vectors.segment import Rows


def write(folder, keys, vectors, changed):
    base = folder.snapshot()
    edition = Edition(recipe=Recipe())
    writer = folder.after(base) if base else folder.anew(edition, "store")
    keys, changed = np.array(keys, np.int64), np.array(changed, np.int64)
    writer.add(Rows(keys, keys, Codes.of(vectors), changed), writer.sequence + 1)
    writer.publish()
    return folder.snapshot()


@pytest.mark.parametrize("dimensions", [1, 2, 7, 384])
def test_codes_keep_twelve_bits_of_each_number(dimensions):
    vectors = unit(np.random.default_rng(0).standard_normal((50, dimensions)))
    errors = abs(Codes.of(vectors).vectors() - vectors)
    assert (errors <= abs(vectors).max(axis=1, keepdims=True) / 4_000).all()


@settings(max_examples=40)
@given(
    writes=st.lists(st.dictionaries(st.integers(1, 30), st.integers(0, 3), min_size=1), min_size=1),
    passing=st.none() | st.sets(st.integers(1, 40)),
    count=st.integers(1, 12),
)
def test_any_history_of_writes_searches_like_a_plain_loop(tmp_path_factory, writes, passing, count):
    random = np.random.default_rng(count)
    folder, truth = VectorFolder(tmp_path_factory.mktemp("vectors")), {}
    for passages_by_key in writes:
        new = {key: unit(random.standard_normal((n, 9))) for key, n in passages_by_key.items()}
        truth = {key: rows for key, rows in (truth | new).items() if len(rows)}
        keys = [key for key, rows in new.items() for _ in rows]
        index = write(folder, keys, np.vstack(list(new.values())), list(new))
    query = unit(random.standard_normal(9))
    cosines = {key: (rows @ query).max() for key, rows in truth.items()}

    allowed = None if passing is None else Allowed.of(np.array(list(passing), np.int64))
    keys, scores = index.nearest(query, count, allowed)
    eligible = [cosine for key, cosine in cosines.items() if passing is None or key in passing]
    assert scores == pytest.approx(sorted(eligible, reverse=True)[:count], abs=1e-3)
    assert scores == pytest.approx([cosines[key] for key in keys], abs=1e-3)
    assert len(set(keys)) == len(keys)

    asked = np.arange(40, 0, -1)
    expected = [cosines.get(key, np.nan) for key in asked]
    assert index.similarities(query, asked) == pytest.approx(expected, abs=1e-3, nan_ok=True)
    if truth:
        closest = index.closest_passages(query, asked) @ query
        assert closest == pytest.approx(np.nan_to_num(expected), abs=1e-3)
        means = [unit(truth[key].sum(axis=0)) if key in truth else np.zeros(9) for key in asked]
        assert index.document_vectors(asked) == pytest.approx(np.array(means), abs=2e-3)
    assert len(index) == len(truth)
    assert len(list(folder.path.glob("*.vectors"))) == len(index.segments) <= 8


def test_equal_vectors_come_in_the_order_of_their_keys(tmp_path):
    index = write(VectorFolder(tmp_path), [5, 9, 2, 7], unit(np.ones((4, 3))), [5, 9, 2, 7])
    assert index.nearest(np.ones(3), 3)[0].tolist() == [2, 5, 7]


@pytest.mark.parametrize("share", [1, 0.5, 0.05, 0.005])
@pytest.mark.parametrize("follows_clusters", [False, True])
def test_cells_keep_their_recall_under_a_filter(tmp_path, monkeypatch, share, follows_clusters):
    monkeypatch.setattr(cells, "EXACT_ROWS", 1_000)
    monkeypatch.setattr(snapshot, "EXACT_DOCUMENTS", 0)
    random = np.random.default_rng(0)
    clusters = np.sort(random.integers(0, 40, 4_030))
    points = unit(random.standard_normal((40, 48))[clusters] + random.standard_normal((4_030, 48)))
    held = random.choice(len(points), 30, replace=False)
    queries, vectors = points[held], np.delete(points, held, axis=0)
    keys = np.arange(len(vectors))
    index = write(VectorFolder(tmp_path), keys, vectors, keys)
    passing = (keys if follows_clusters else random.permutation(keys))[: int(share * len(keys))]

    found = [index.nearest(query, 10, Allowed.of(passing))[0] for query in queries]
    truth = passing[np.argsort(-queries @ vectors[passing].T)[:, :10]]
    assert np.mean([np.isin(a, b) for a, b in zip(truth, found, strict=True)]) >= 0.95
