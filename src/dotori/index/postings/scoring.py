"""One clause's score for a row, and the most that it can be in a stretch of rows."""

from typing import NamedTuple

import numpy as np

from dotori.index.postings.layout import Postings, Record, Records
from dotori.native import helper

CLAUSE = np.dtype(
    [("weight", "f8"), ("number", "i8"), ("first", "i8"), ("end", "i8"), ("reach", "f8")],
    align=True,
)
"""`first` and `end` span the clause's cursors. `reach` bounds this clause and all later ones."""

NORM = np.dtype([("weight", "f8"), ("base", "f8"), ("slope", "f8"), ("column", "i8")], align=True)
"""A field adds weight * tf / (base + slope * length) to a clause's evidence."""


class Scorer(NamedTuple):
    """A clause scores weight * evidence / (offset + growth * evidence)."""

    clauses: Records
    norms: Records
    offset: float
    growth: float


@helper
def evidence_of(cursor: Record, norm: Record, frequency: int, length: int) -> float:
    return float(cursor.share * norm.weight * frequency / (norm.base + norm.slope * length))


@helper
def pooled(cursor: Record, earlier: float, evidence: float) -> float:
    return max(earlier, evidence) if cursor.is_rival else earlier + evidence


@helper
def score_of(scorer: Scorer, clause: Record, evidence: float) -> float:
    return float(clause.weight * evidence / (scorer.offset + scorer.growth * evidence))


@helper
def bound_clauses(
    postings: Postings, cursors: Records, scorer: Scorer, start: int, end: int, floor: float
) -> int:
    """Set each clause's reach in this window, and count the clauses that must be read."""
    reach, essential = 0.0, 0
    for index in range(len(scorer.clauses) - 1, -1, -1):
        clause: Record = scorer.clauses[index]
        evidence = 0.0
        for cursor in cursors[clause.first : clause.end]:
            most = _most_evidence(postings, cursor, scorer.norms[cursor["field"]], start, end)
            evidence = pooled(cursor, evidence, most)
        if evidence > 0:
            reach += score_of(scorer, clause, evidence)
        clause.reach = reach
        essential += reach >= floor
    return essential


@helper
def _most_evidence(postings: Postings, cursor: Record, norm: Record, start: int, end: int) -> float:
    number = cursor.window_block
    while number < cursor.end_block and postings.blocks[number]["last_row"] < start:
        number += 1
    cursor.window_block = number
    if number == cursor.end_block or cursor.row >= end:
        return 0.0
    most = 0.0
    block: Record
    for block in postings.blocks[number : cursor.end_block]:
        shortest, repeating = block.min_length, block.min_repeating_length
        if norm.column != cursor.field:
            shortest, repeating = block.min_document_length, block.min_repeating_document_length
        most = max(most, evidence_of(cursor, norm, 1, shortest))
        most = max(most, evidence_of(cursor, norm, block.max_frequency, repeating))
        if block.last_row >= end - 1:
            break
    return most
