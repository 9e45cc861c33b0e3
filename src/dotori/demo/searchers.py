"""The judgments that simulated shoppers search the shop by, which give it a history."""

import re
from bisect import bisect
from contextlib import closing

from dotori.collection import Collection
from dotori.demo.shop import read_sample
from dotori.model.documents import Document
from dotori.store.judgments import Judged, JudgmentStore

JUDGMENTS = "sample"
HISTORY = {"judgments": JUDGMENTS, "searches": 4_000, "days": 30, "skew": 0.7, "conversion": 0.08}
"""The options of the simulation."""
RATINGS = (3.5, 4.4, 4.8)
"""The least for each grade, from 1."""


def store_judgments(collection: Collection) -> None:
    """Once, so that the grades that someone gives in the console stay."""
    with closing(JudgmentStore(collection.folder)) as store:
        if JUDGMENTS not in (each.name for each in store.sets()):
            store.change(JUDGMENTS, _judged(list(collection)))


def _judged(documents: list[Document]) -> Judged:
    judged: Judged = {}
    for wordings, pattern in read_sample("searches"):
        meeting = [d for d in documents if pattern and re.search(pattern, d["title_en"].lower())]
        # A set holds no query without a grade.
        grades = {document["id"]: _grade(document) for document in meeting} or {"help": 0}
        judged |= dict.fromkeys(wordings, grades)
    return judged


def _grade(document: Document) -> int:
    """Shoppers like what is in stock and well rated. Words do not tell that, but clicks do."""
    return bisect(RATINGS, document.get("rating", 4.5)) if document.get("in_stock", True) else 0
