"""Queries with known answers, made from a collection itself: sentences taken out of documents."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from dotori.model.documents import Document
from dotori.vectors.passages import Split, sentences

TRIALS = 600
_WORDS = range(5, 41)


class Trial(NamedTuple):
    place: int
    """Of the document, in the sample."""
    sentence: str


def held_out(splits: Sequence[Split]) -> list[Trial]:
    """A sentence each from some passages. A title would not do: it flatters the vectors."""
    chance = random.Random(0)
    # Every document has a turn before any has a second.
    turns = sorted(
        (turn, place, span.text)
        for place, split in enumerate(splits)
        for turn, span in enumerate(chance.sample(split.spans, len(split.spans)))
    )
    trials: dict[Trial, None] = {}
    for _, place, text in turns:
        if len(trials) < TRIALS and (usable := _removable(text, splits[place].title)):
            trials[Trial(place, chance.choice(usable))] = None
    return list(trials)


def _removable(text: str, title: str) -> list[str]:
    """The sentences that make a fair query, and leave at least as much behind."""
    return [
        sentence
        for sentence in sentences(text)
        if len(sentence.split()) in _WORDS
        and 2 * len(sentence) <= len(text) + len(title)
        and sentence not in title
    ]


def without(document: Document, sentence: str) -> Document:
    return {name: v if name == "id" else _without(v, sentence) for name, v in document.items()}


def _without(value: Any, sentence: str) -> Any:
    if isinstance(value, dict):
        return {name: _without(inner, sentence) for name, inner in value.items()}
    if isinstance(value, list):
        return [_without(item, sentence) for item in value]
    return value.replace(sentence, "") if isinstance(value, str) else value
