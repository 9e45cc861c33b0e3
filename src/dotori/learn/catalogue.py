"""Turn documents into the words, attributes and dates that the content models read."""

from array import array
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import chain, islice
from math import log2

import numpy as np

from dotori.analysis import analyzer_for
from dotori.analysis.batch import BatchAnalyzer, Tokens
from dotori.model.documents import ANCHORS, LINKS, UNINDEXED, Document, flatten, leaves
from dotori.model.errors import InvalidRequest
from dotori.model.settings import Settings
from dotori.model.values import as_time
from dotori.recommenders.evidence import Catalogue
from dotori.recommenders.interactions import NONE, Labels
from dotori.recommenders.sparse import Matrix

BATCH = 2_000
LONGEST_TEXT = 1_000
"""Characters read from one field. A text says what it is about in its opening."""
LONGEST_ATTRIBUTE = 60
MOST_VALUES = 30
"""Of one field."""
TITLE_REPEATS = 2
MOST_GROUPS = 20
OTHERS = "(others)"
DATE_FIELDS = ("published", "published_at", "released", "release_date", "created_at", "date")


def catalogue_of(documents: Iterable[tuple[int, Document]], settings: Settings) -> Catalogue:
    """From the live documents, each with its key."""
    from scipy.sparse import csr_array

    words = BatchAnalyzer(analyzer_for(settings.language, settings.user_words))
    attributes: dict[tuple[str, object], int] = {}
    skipped = {"id", LINKS, ANCHORS, settings.id_field, settings.url, settings.image, *UNINDEXED}
    skipped |= {name for name, weight in settings.weights.items() if not weight}
    keys, dates = array("i"), array("d")
    # Rows in order of arrival, after an empty one for the keys that have no document.
    lengths, columns, counts = array("i", [0, 0]), array("i"), array("f")
    remaining = iter(documents)
    while batch := list(islice(remaining, BATCH)):
        texts, found = [], []
        for key, document in batch:
            keys.append(key)
            dates.append(_date(document))
            text, its = _describe(document, skipped, settings.title)
            texts.append(text)
            found.append([attributes.setdefault(each, len(attributes)) for each in its])
        block = _counted(words.analyze(texts), found)
        lengths.frombytes(np.diff(block.indptr).astype(np.int32).tobytes())
        columns.frombytes(block.indices.astype(np.int32).tobytes())
        counts.frombytes(block.data.tobytes())

    size = max(keys, default=0) + 1
    rows, published = np.zeros(size, np.int32), np.full(size, np.nan)
    rows[keys], published[keys] = np.arange(1, len(keys) + 1), dates
    starts = np.cumsum(lengths, dtype=np.int32 if len(columns) < 2**31 else np.int64)
    shape = len(keys) + 1, 2 * max(len(words.terms), len(attributes), 1)
    terms = csr_array((np.asarray(counts), np.asarray(columns), starts), shape)
    return Catalogue(rows > 0, published, terms[rows])


def _counted(words: Tokens, attributes: list[list[int]]) -> Matrix:
    """A row for each document. Words have the even columns, and attributes the odd ones."""
    from scipy.sparse import csr_array

    numbers = np.fromiter(chain.from_iterable(attributes), np.int32)
    columns = np.concatenate([2 * words.terms.astype(np.int32), 2 * numbers + 1])
    documents = np.tile(np.arange(len(attributes), dtype=np.int32), 2)
    rows = np.repeat(documents, np.append(words.counts, list(map(len, attributes))))
    shape = len(attributes), columns.max(initial=0) + 1
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _describe(
    document: Document, skipped: Container[str | None], title: str
) -> tuple[str, list[tuple[str, object]]]:
    """A document's text, and its attributes: the short values, which match only as wholes."""
    texts: list[str] = []
    attributes: list[tuple[str, object]] = []
    for field, content in document.items():
        if field in skipped:
            continue
        listed = isinstance(content, list)
        for name, value in islice(leaves(field, content), MOST_VALUES):
            if not isinstance(value, str):
                attributes.extend((name, band) for band in _bands(value, listed))
            elif name == title:
                texts.extend([value[:LONGEST_TEXT]] * TITLE_REPEATS)
            elif as_time(value) is not None:
                attributes.append((name, value[:4]))
            elif not value.startswith(("http://", "https://")):
                if len(value) <= LONGEST_ATTRIBUTE:
                    attributes.append((name, value.strip().casefold()))
                if not listed or len(value) > LONGEST_ATTRIBUTE:
                    texts.append(value[:LONGEST_TEXT])
    return " ".join(texts), attributes


def _bands(number: float, listed: bool) -> Iterator[object]:
    """A whole number may be a code or a year, and any lone number a quantity, such as a price."""
    if isinstance(number, int):
        yield number
    if not listed and not isinstance(number, bool) and number > 0:
        yield "about", round(2 * log2(number))


def _date(document: Document) -> float:
    for name in DATE_FIELDS:
        if isinstance(value := document.get(name), str) and (time := as_time(value)) is not None:
            return time
    return np.nan


def groups_of(documents: Iterable[tuple[int, Document]], field: str, size: int) -> Labels:
    """Each item's first value of a field. The rare values are counted together."""
    firsts = {}
    for key, document in documents:
        value = next((value for name, value in flatten(document) if name == field), None)
        if value is not None and key < size:
            firsts[key] = str(value)
    if not firsts:
        raise InvalidRequest(f'group_by: no document has a field "{field}".')
    names = [name for name, _ in Counter(firsts.values()).most_common(MOST_GROUPS)]
    numbers = {name: number for number, name in enumerate(names)}
    codes = np.full(size, NONE, np.int32)
    codes[list(firsts)] = [numbers.get(value, len(names)) for value in firsts.values()]
    return Labels(codes, [*names, OTHERS] if codes.max() == len(names) else names)
