"""One clause's score for a row, and the most that it can be in a block or a segment."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.cursors import has_blocks, rewind
from dotori.index.postings.layout import (
    MAX_LENGTH,
    MAX_POSITION,
    RATIO_UNIT,
    WIDTH_BITS,
    Postings,
    Record,
    Records,
)
from dotori.native import helper

CLAUSE = np.dtype(
    [
        ("is_required", "i8"),
        ("weight", "f8"),
        ("number", "i8"),
        ("first", "i8"),
        ("end", "i8"),
        ("reach", "f8"),
    ],
    align=True,
)
"""`first` and `end` span the clause's cursors. `reach` bounds this clause and all later ones."""

NORM = np.dtype([("weight", "f8"), ("base", "f8"), ("slope", "f8"), ("column", "i8")], align=True)
"""A field adds weight * tf / (base + slope * length) to a clause's evidence."""


class Formula(NamedTuple):
    offset: float
    growth: float
    """With `offset`, what a `Scorer` has."""
    is_tfidf: bool
    total: int
    """Of documents."""


class Scorer(NamedTuple):
    """A clause scores weight * evidence / (offset + growth * evidence)."""

    clauses: Records
    norms: Records
    offset: float
    growth: float


def rarity(is_tfidf: bool, matching: int, total: int) -> float:
    """The weight of a term that `matching` of `total` documents hold."""
    if is_tfidf:
        return math.log(total / matching) if matching else 0.0
    # The added 1 keeps the weight positive for terms in more than half of the documents.
    return math.log(1 + (total - matching + 0.5) / (matching + 0.5))


_rarity = helper(rarity)


@helper
def order_clauses(
    formula: Formula,
    weights: NDArray[np.float64],
    matching: NDArray[np.int64],
    required: NDArray[np.bool_],
    clauses: Records,
) -> None:
    """Fill `clauses`: the required ones first, and the weightiest first."""
    for number in range(len(clauses)):
        is_required = len(required) > 0 and required[number]
        weight = weights[number] * _rarity(formula.is_tfidf, matching[number], formula.total)
        place = number
        while place:
            before: Record = clauses[place - 1]
            if (before.is_required, before.weight) > (is_required, weight):
                break
            clauses[place] = before
            place -= 1
        clause: Record = clauses[place]
        clause.is_required, clause.weight, clause.number = is_required, weight, number


@helper
def evidence_of(cursor: Record, norm: Record, frequency: int, length: float) -> float:
    return float(cursor.share * norm.weight * frequency / (norm.base + norm.slope * length))


@helper
def pooled(cursor: Record, earlier: float, evidence: float) -> float:
    return max(earlier, evidence) if cursor.is_rival else earlier + evidence


@helper
def score_of(scorer: Scorer, clause: Record, evidence: float) -> float:
    return float(clause.weight * evidence / (scorer.offset + scorer.growth * evidence))


@helper
def prepare_clauses(postings: Postings, cursors: Records, scorer: Scorer) -> None:
    """Find and rewind each clause's cursors, which are in order of number, and set its reach."""
    reach = 0.0
    for index in range(len(scorer.clauses) - 1, -1, -1):
        clause: Record = scorer.clauses[index]
        first, evidence = 0, 0.0
        while first < len(cursors) and cursors[first]["clause"] < clause.number:
            first += 1
        clause.first = clause.end = first
        while clause.end < len(cursors) and cursors[clause.end]["clause"] == clause.number:
            cursor: Record = cursors[clause.end]
            rewind(cursor)
            most = _most_in_list(postings, cursor, scorer)
            cursor.most, evidence = score_of(scorer, clause, most), pooled(cursor, evidence, most)
            clause.end += 1
        if evidence > 0:
            reach += score_of(scorer, clause, evidence)
        clause.reach = reach


@helper
def reach_from(scorer: Scorer, index: int) -> float:
    return float(scorer.clauses[index]["reach"]) if index < len(scorer.clauses) else 0.0


@helper
def most_in_block(cursor: Record, scorer: Scorer, block: Record) -> float:
    """Evidence is 1 / (base / tf + slope * length / tf), so it grows with tf at a given ratio."""
    norm: Record = scorer.norms[cursor.field]
    by_document = int(norm.column != cursor.field)
    most = evidence_of(cursor, norm, 1, block.min_length[by_document])
    if block.max_frequency == 1:
        return most
    tf = block.max_frequency if block.max_frequency < MAX_LENGTH else 2 * MAX_POSITION
    return max(most, evidence_of(cursor, norm, tf, tf * block.min_ratio[by_document] / RATIO_UNIT))


@helper
def _most_in_list(postings: Postings, cursor: Record, scorer: Scorer) -> float:
    if has_blocks(cursor):
        return most_in_block(cursor, scorer, postings.blocks[cursor.shape - 1])
    return evidence_of(cursor, scorer.norms[cursor.field], 1 << (cursor.shape >> WIDTH_BITS), 0)
