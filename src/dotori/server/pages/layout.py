"""Choose a page's facets, sorts and prices from the documents that its reader may see."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from dotori.collection.view import View
from dotori.model.documents import ANCHORS, HEADINGS, LINKS, TEXT, Scalar, flatten
from dotori.model.page import Language, Wording
from dotori.model.settings import Settings
from dotori.model.values import as_number, looks_like_time
from dotori.tables.names import words_of

SAMPLE_SLICES, SLICE_LENGTH, SAMPLE_REACH = 6, 20, 10_000
MAX_FACETS = 8
MAX_LABEL_LENGTH = 40
MAX_NUMBERS = 12
"""A numeric field with more values than this is a measurement, and not a choice."""
MIN_COVERAGE = 0.1

# Each matches a field's words with spaces between them.
_PRICE = re.compile(r"(?:\w+ )?(?:price|cost)(?: \w+)?|\w*가격|판매가|단가|정가")
_DATE = re.compile(
    r"(?:\w+ )?date|(?:published|created|released|posted)(?: at| on)?|timestamp|time"
    r"|날짜|일자|[등작출발게개][록성시행봉]일"
)
_YEAR = re.compile(r"(?:\w+ )?year|\w*[연년]도")
_RATING = re.compile(r"(?:average |avg )?(?:rating|stars)|평점|별점")
_LEADING = re.compile(r"categor|department|section|genre|type|brand|카테고리|분류|장르|브랜드")
_NO_CHOICE = re.compile(r"(?:^| )(?:id|url|path|currency|lat|lng|lon|en|ko)$|^description$")

Sample = Mapping[str, list[Scalar]]


class Facet(NamedTuple):
    field: str
    edges: list[float] | None = None
    """If set, it counts the ranges between these."""


class Sort(NamedTuple):
    name: str
    sort: str


class Layout(NamedTuple):
    title_field: str
    has_pictures: bool
    price_field: str | None
    currency: str | None
    facets: list[Facet]
    sorts: list[Sort]


def layout_of(view: View, settings: Settings, language: Language) -> Layout:
    size, sample = _sample(view)
    numeric = [name for name, values in sample.items() if _is_numeric(values)]
    dated = [name for name, values in sample.items() if all(map(looks_like_time, values))]
    price, rating = _named(_PRICE, numeric), _named(_RATING, numeric)
    date, year = _named(_DATE, dated + numeric), _named(_YEAR, numeric)
    sorts = [
        ("cheapest", price, "asc"),
        ("dearest", price, "desc"),
        ("newest", date or year, "desc"),
        ("best_rated", rating, "desc"),
    ]
    known = view.fields
    if (chosen := settings.page.facets) is None:
        taken = {settings.title, settings.url, settings.image, price, date, year, rating}
        choices = _choices(view, {name: sample[name] for name in sample.keys() - taken}, size)
        chosen = (*choices[:1], *filter(None, [price, year]), *choices[1:])[:MAX_FACETS]
    facets = [
        Facet(name, _round_edges(sample[name]))
        if name == price or (name in numeric and len(set(sample[name])) > MAX_NUMBERS)
        else Facet(translated if (translated := f"{name}_{language}") in known else name)
        for name in dict.fromkeys(chosen)
        if name in known
    ]
    currencies = set(sample.get("currency", ()))
    return Layout(
        title_field=settings.title,
        has_pictures=len(sample.get(settings.image, ())) > size / 2,
        price_field=price,
        currency=str(*currencies) if len(currencies) == 1 else settings.page.currency,
        facets=facets,
        sorts=[Sort(name, f"{field}:{order}") for name, field, order in sorts if field],
    )


def in_language(wording: Wording | None, language: Language) -> str | None:
    if isinstance(wording, dict):
        return wording.get(language) or next(iter(wording.values()), None)
    return wording


def _sample(view: View) -> tuple[int, Sample]:
    """Some documents' values by field. Files are often sorted, so it reads at several places."""
    reach = min(view.search(limit=0).total, SAMPLE_REACH)
    size, values = 0, defaultdict(list)
    for offset in range(0, reach, max(reach // SAMPLE_SLICES, SLICE_LENGTH)):
        for hit in view.search(limit=SLICE_LENGTH, offset=offset):
            size += 1
            for name, value in flatten(hit.document):
                if value != "":
                    values[name].append(value)
    return size, dict(values)


def _choices(view: View, sample: Sample, size: int) -> list[str]:
    """The fields whose few, short values divide the documents, the most telling first."""
    likely = [name for name in sample if _is_choice(name, sample[name], size)]
    likely.sort(key=lambda name: (not _LEADING.search(name.lower()), _spread(sample[name]), name))
    counted = view.search(limit=0, facets=likely[: 3 * MAX_FACETS], facet_limit=2).facets
    return [name for name, counts in counted.items() if len(counts) > 1]


def _is_choice(name: str, values: list[Scalar], size: int) -> bool:
    distinct = set(values)
    if name in (LINKS, ANCHORS, HEADINGS, TEXT) or name.startswith("_"):
        return False
    if _NO_CHOICE.search(_spaced(name)) or len(values) < MIN_COVERAGE * size:
        return False
    if len(distinct) > 0.7 * len(values) or (_is_numeric(values) and len(distinct) > MAX_NUMBERS):
        return False
    labels = [value for value in distinct if not (looks_like_time(value) or "://" in str(value))]
    return sum(len(str(label)) <= MAX_LABEL_LENGTH for label in labels) >= 0.9 * len(distinct)


def _spread(values: list[Scalar]) -> tuple[bool, int]:
    """Low for a field that most documents have. A yes-or-no field says little, and comes last."""
    return isinstance(values[0], bool), -len(values)


def _round_edges(values: list[Scalar]) -> list[float]:
    """Round numbers that cut the values into fifths, with the long tail of the last set apart."""
    cuts = np.quantile(_numbers(values), [0.2, 0.4, 0.6, 0.8, 0.93])
    edges = sorted({float(f"{cut:.1g}") for cut in cuts})
    # Years, or prices that are all alike, differ only in their later digits.
    return edges if len(edges) > 2 else sorted({float(f"{cut:.4g}") for cut in cuts})


def _numbers(values: list[Scalar]) -> list[float]:
    return [number for number in map(as_number, values) if number is not None]


def _is_numeric(values: list[Scalar]) -> bool:
    """A few prices may be "on request"."""
    return len(_numbers(values)) >= 0.9 * len(values)


def _named(pattern: re.Pattern[str], names: Iterable[str]) -> str | None:
    fitting = (name for name in names if pattern.fullmatch(_spaced(name)))
    return min(fitting, key=len, default=None)


def _spaced(name: str) -> str:
    return " ".join(words_of(name))
