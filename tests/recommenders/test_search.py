"""The compiled loops and the approximate search, against slow and obvious twins."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from dotori.recommenders import factors
from dotori.recommenders.sparse import NARROW, Rows, best, neighbours


def dense(rows):
    shape = len(rows.starts) - 1, rows.width
    return sparse.csr_array((rows.values, rows.columns, rows.starts), shape).toarray()


def greatest(matrix, most):
    return matrix * (matrix >= np.sort(matrix, axis=1)[:, [-most]])


@given(st.lists(st.tuples(st.integers(-2, 5), st.booleans()), max_size=40), st.integers(0, 45))
def test_best_is_a_stable_sort_of_what_is_allowed(entries, count):
    scores = np.array([score for score, _ in entries], np.float32)
    allowed = np.array([is_allowed for _, is_allowed in entries], bool)
    expected = [i for i in np.argsort(-scores, kind="stable") if allowed[i] and scores[i] > 0]
    assert best(scores, allowed, count).tolist() == expected[:count]
    assert (
        factors.ranked(np.arange(len(scores)), scores * allowed, count).tolist() == expected[:count]
    )


def test_best_skips_no_stretch_of_a_long_array():
    random = np.random.default_rng(0)
    scores = random.integers(-900, 30, 5_003).astype(np.float32)
    scores[-1], allowed = 30, np.arange(5_003) % 3 > 0
    order = np.argsort(-scores, kind="stable")
    assert best(scores, allowed, 20).tolist() == order[allowed[order]][:20].tolist()


def test_of_equal_values_a_pruned_row_keeps_the_last():
    matrix = sparse.csr_array(np.array([[1, 2, 1, 1], [0, 0, 0, 0], [1, 0, 0, 0]], np.float32))
    assert dense(Rows.of(matrix, 2)).tolist() == [[0, 2, 0, 1], [0, 0, 0, 0], [1, 0, 0, 0]]


@pytest.mark.parametrize("which", [[], [20], [7], [7, 20, 2, 7]])
def test_a_sum_of_wide_rows_equals_their_total(which):
    matrix = sparse.random_array((20, 30), density=0.3, dtype=np.float32, rng=0)
    matrix.resize(21, 2 * NARROW)
    rows, which = Rows.of(matrix), np.array(which, np.int64)
    weights, allowed = np.arange(1, len(which) + 1, dtype="f"), np.arange(2 * NARROW) % 4 > 0
    found, total = rows.sum(which, weights), rows.total(which, weights)
    assert (found.columns is not None) == total.any()
    assert found.at(np.arange(40)) == pytest.approx(total[:40], 1e-5)
    assert found.best(allowed, 5).tolist() == best(total, allowed, 5).tolist()


@pytest.mark.parametrize("most", [1, 4, 30])
def test_pruned_rows_and_products_keep_the_greatest_values(most):
    matrix = sparse.random_array((20, 30), density=0.2, dtype=np.float32, rng=most).tocsr()
    assert dense(Rows.of(matrix, most)) == pytest.approx(greatest(matrix.toarray(), most))
    product = (matrix.T @ matrix).toarray() * (1 - np.eye(30))
    assert dense(neighbours(matrix.T, matrix, most)) == pytest.approx(greatest(product, most), 1e-5)


def test_rows_add_multiply_and_slice_as_a_dense_matrix_does():
    matrix = sparse.random_array((20, 30), density=0.3, dtype=np.float32, rng=0)
    rows, full = Rows.of(matrix), matrix.toarray()
    which, columns, vector = np.array([7, 2, 7]), np.array([9, 0, 29]), full[0] + 1
    assert rows.total(which, vector[:3]) == pytest.approx(vector[:3] @ full[which], 1e-5)
    assert rows.dot(which, vector) == pytest.approx(full[which] @ vector, 1e-5)
    assert rows.block(which, columns) == pytest.approx(full[np.ix_(which, columns)])


@pytest.mark.parametrize("share", [1, 0.3, 0.01])
def test_clustered_search_finds_the_nearest_under_any_filter(share):
    random, count = np.random.default_rng(0), factors.EXACT_UP_TO + 2_000
    topics = random.integers(60, size=count)
    vectors = (random.normal(size=(60, 16))[topics] + random.normal(size=(count, 16)) / 2).astype(
        "f"
    )
    index = factors.Factors.of(np.arange(count), vectors, count)
    assert len(index.centres)
    allowed = topics < 60 * share  # A filter that follows the clusters is the hard kind.
    found = [
        np.isin(np.argsort(-(vectors @ query) * allowed)[:10], index.nearest(query, allowed, 10))
        for query in vectors[:50]
        if np.count_nonzero(vectors[allowed] @ query > 0) >= 10
    ]
    assert np.mean(found) > 0.95
