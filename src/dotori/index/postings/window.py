"""The rows of one window that may still be among the best, with their scores so far."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, holds, include, no_rows, toggle
from dotori.index.postings.layout import MAX_ROW
from dotori.native import helper

WINDOW = 16_384


class Window(NamedTuple):
    """Between uses, there is no candidate, and all that goes by slot is 0."""

    candidates: Bits
    rows: NDArray[np.uint32]
    """The candidates again, in no order."""
    scores: NDArray[np.float64]
    evidence: NDArray[np.float64]
    """Of the clause being added."""
    touched: NDArray[np.uint32]
    """The slots that have evidence."""
    bounds: NDArray[np.uint8]
    sieved: Bits


def empty_window() -> Window:
    rows, touched = np.empty((2, WINDOW + 1), np.uint32)
    scores, evidence = np.zeros((2, WINDOW))
    candidates, sieved = no_rows(MAX_ROW + 1), no_rows(MAX_ROW + 1)
    return Window(candidates, rows, scores, evidence, touched, np.zeros(WINDOW, np.uint8), sieved)


@helper
def slot_of(row: int) -> np.uint64:
    return np.uint64(row & WINDOW - 1)


@helper
def enlist(window: Window, row: int, count: int) -> int:
    """Make a row a candidate, unless it is one. Returns how many there are."""
    window.rows[np.uint64(count)] = row
    count += 1 - holds(window.candidates, row)
    include(window.candidates, row)
    return count


@helper
def keep_hopeful(window: Window, count: int, needed: float) -> int:
    kept = 0
    for place in range(count):
        row = window.rows[place]
        score = window.scores[slot_of(row)]
        is_hopeful = score >= needed
        window.scores[slot_of(row)] = score if is_hopeful else 0.0
        toggle(window.candidates, row, 1 - is_hopeful)
        window.rows[np.uint64(kept)] = row
        kept += is_hopeful
    return kept


@helper
def take_score(window: Window, row: int) -> float:
    """A candidate's score, as it leaves the window."""
    score, window.scores[slot_of(row)] = window.scores[slot_of(row)], 0.0
    toggle(window.candidates, row, 1)
    return float(score)
