"""Kernels that turn the places of terms into marks, and choose each text's best run of marks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper, kernel

Records = NDArray[np.void]
Numbers = NDArray[np.int64]

TEXT, SOUGHT, ANCHOR, SLOT = 3, 2, 1, 0
"""The rows of `keys`, of which `np.lexsort` goes by the last first."""
START, END, MARKED = 2, 1, 0
"""With TEXT, the rows of `marks`. MARKED says which phrase it is."""

RUN = np.dtype([("end", "i8"), ("best_first", "i8"), ("best_end", "i8"), ("score", "f8")])
"""Where a text's marks end among all the marks, and which of them are best."""
TERM = np.dtype([(name, "i8") for name in ("sought", "slot", "offset", "slots")])
"""A term's phrase; its slot and that slot's offset; and how many slots the phrase has."""


@kernel
def anchor(places: Records, terms: Records, keys: Numbers) -> None:
    """Give each place the position at which its phrase would start."""
    for index in range(len(places)):
        place: Any = places[index]
        term: Any = terms[place.term]
        keys[TEXT, index], keys[SOUGHT, index] = place.text, term.sought
        keys[ANCHOR, index], keys[SLOT, index] = place.position - term.offset, term.slot


@kernel
def mark_phrases(
    places: Records, terms: Records, keys: Numbers, order: Numbers, marks: Numbers
) -> int:
    """Mark the phrases that have every slot filled. Of a slot's places, the last counts."""
    kept = count = 0
    for rank, index in enumerate(order):
        following = order[min(rank + 1, len(order) - 1)]
        ends_phrase = following == index or _differ(keys, index, following)
        if ends_phrase or keys[SLOT, index] != keys[SLOT, following]:
            place: Any = places[index]
            marks[TEXT, count], marks[MARKED, count] = place.text, keys[SOUGHT, index]
            marks[START, count], marks[END, count] = place.start, place.end
            count += 1
            if ends_phrase:
                kept = count = count if count - kept == terms[place.term]["slots"] else kept
    return kept


@helper
def _differ(keys: Numbers, one: int, other: int) -> bool:
    return bool(
        keys[ANCHOR, one] != keys[ANCHOR, other]
        or keys[SOUGHT, one] != keys[SOUGHT, other]
        or keys[TEXT, one] != keys[TEXT, other]
    )


@kernel
def choose_runs(
    marks: Numbers, weights: NDArray[np.float64], reach: int, scratch: Numbers, runs: Records
) -> None:
    """The weightiest run that spans at most `reach` characters. Repeats count for little."""
    inside, seen, last_seen_in = scratch[0], scratch[1], scratch[2]
    stop = 0
    for text in range(len(runs)):
        run: Any = runs[text]
        begin = end = stop
        while stop < marks.shape[1] and marks[TEXT, stop] == text:
            stop += 1
        run.end, run.score, kinds = stop, -1.0, 0
        for first in range(begin, stop):
            while end < stop and (end == first or marks[END, end] <= marks[START, first] + reach):
                sought = marks[MARKED, end]
                if last_seen_in[sought] != text + 1:
                    last_seen_in[sought], seen[kinds], kinds = text + 1, sought, kinds + 1
                inside[sought] += 1
                end += 1
            score = 0.0
            for sought in seen[:kinds]:
                if inside[sought]:
                    score += weights[sought] * (1.25 - 0.25 / inside[sought])
            if score > run.score:
                run.score, run.best_first, run.best_end = score, first, end
            inside[marks[MARKED, first]] -= 1
