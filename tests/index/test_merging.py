from random import Random
from types import SimpleNamespace

import pytest

from dotori.index.segments import builder, policy
from dotori.index.segments.draft import MAX_OCCURRENCES, MAX_ROWS
from dotori.index.segments.policy import MAX_OF_A_SIZE, choose_merge
from dotori.store import documents


class Part:
    """All that the choice of a merge reads."""

    def __init__(self, size, occurrences, deleted=0):
        self.size = size
        self.segment = SimpleNamespace(
            row_count=size + deleted, occurrence_count=occurrences, term_count=1, fields=["text"]
        )


def grow(sizes, words):
    """After each new segment: the segments, and how many rows have been rewritten."""
    parts, rewritten = [], 0
    for size in sizes:
        parts.append(Part(size, size * words))
        while chosen := choose_merge(parts):
            rows = sum(part.size for part in chosen)
            parts = [part for part in parts if part not in chosen] + [Part(rows, rows * words)]
            rewritten += rows
        yield parts, rewritten


def test_single_writes_leave_few_segments_and_rewrite_little():
    for parts, rewritten in grow([100_000] + [1] * 10_000, words=50):
        assert len(parts) <= 1 + MAX_OF_A_SIZE
        assert rewritten < 50 * 10_000


def test_a_single_write_costs_the_same_beside_any_larger_segments():
    def rewritten_after(sizes):
        totals = [rewritten for _, rewritten in grow(sizes + [1] * 1_000, words=50)]
        return totals[-1] - totals[len(sizes) - 1]

    assert rewritten_after([MAX_ROWS] * 20 + [MAX_ROWS // 3] * 4) == rewritten_after([100_000])


@pytest.mark.parametrize("words", [1, 1_000])
def test_segments_fill_up_but_never_pass_their_limits(words):
    random, most = Random(0), min(MAX_ROWS, MAX_OCCURRENCES // words)
    for parts, _ in grow((int(most ** random.random()) for _ in range(500)), words):
        assert max(part.size for part in parts) <= most
        assert sum(part.size <= most // 2 for part in parts) <= 2 * MAX_OF_A_SIZE


def test_a_segment_with_many_deletions_is_rewritten_with_the_smaller_ones():
    kept, worn, new = Part(86, 100, deleted=14), Part(84, 100, deleted=16), Part(16, 100)
    assert (choose_merge([kept, new]), choose_merge([kept, worn, new])) == ([], [worn, new])


def test_full_segments_are_left_alone_while_small_ones_merge(collection, monkeypatch):
    monkeypatch.setattr(policy, "MAX_ROWS", 20)
    collection.add({"id": number, "text": "acorn"} for number in range(12))
    (full,) = (collection.folder / "index").glob("*.segment")
    for number in range(12, 13 + MAX_OF_A_SIZE):
        collection.add([{"id": number, "text": "acorn"}])
    segments = list((collection.folder / "index").glob("*.segment"))
    assert (len(segments), full in segments) == (2, True)
    assert collection.search("acorn").total == 13 + MAX_OF_A_SIZE


def test_many_distinct_terms_end_a_segment(collection, monkeypatch):
    monkeypatch.setattr(builder, "MAX_TERMS", 100)
    monkeypatch.setattr(documents, "BATCH_DOCUMENTS", 10)
    collection.add({"id": n, "text": " ".join(f"{n}x{m}" for m in range(5))} for n in range(60))
    parts = collection._parts.indexer._index.snapshot().parts
    assert [part.segment.term_count for part in parts] == [100, 100, 100]
    assert [hit.id for hit in collection.search("59x4", strategy="bm25")] == ["59"]
