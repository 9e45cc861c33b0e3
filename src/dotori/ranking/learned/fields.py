"""Which of the owner's fields hold numbers for the ranker to read."""

import re
from collections import Counter
from itertools import islice

from dotori.model.documents import flatten
from dotori.model.learning import MOST_NUMERIC_FIELDS
from dotori.model.protocols import Store
from dotori.model.retrieval import Snapshot
from dotori.model.settings import Settings
from dotori.model.values import as_number

SAMPLE = 500

# Trees would learn such numbers by heart.
_IDENTIFIER = re.compile(r"(^|[._ -])(id|ID)$|[a-z]Id$")


class NumericFields:
    """The first documents are looked at again only when the set of fields changes."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._found: tuple[frozenset[str], list[str]] = frozenset(), []

    def __call__(self, snapshot: Snapshot, settings: Settings) -> tuple[str, ...]:
        if settings.learning.fields is not None:
            return settings.learning.fields
        fields, found = self._found
        if fields is not snapshot.fields:
            found = found if fields == snapshot.fields else self._sampled()
            self._found = snapshot.fields, found
        chosen = dict.fromkeys([*settings.signals.fields, *found])
        for role in (settings.id_field, settings.signals.date_field):
            chosen.pop(role or "", None)
        return tuple(chosen)[:MOST_NUMERIC_FIELDS]

    def _sampled(self) -> list[str]:
        numbers, others = Counter[str](), Counter[str]()
        for document in islice(self._store.documents(), SAMPLE):
            for field, value in flatten(document):
                (others if as_number(value) is None else numbers)[field] += 1
        mostly = (field for field, count in numbers.most_common() if count > others[field])
        return [field for field in mostly if not _IDENTIFIER.search(field)]
