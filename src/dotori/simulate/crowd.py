"""Who searches, for what, and when."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate
from random import Random

from dotori.model.values import SECONDS_PER_DAY
from dotori.simulate.request import SimulationRequest

SEARCHES_PER_USER = 5

Judged = Mapping[str, Mapping[str, float]]
"""For each query's text, the grade of each judged document."""


class Crowd:
    def __init__(self, judged: Judged, request: SimulationRequest, random: Random) -> None:
        self._random = random
        self._seed = request.seed
        size = request.users or math.ceil(request.searches / SEARCHES_PER_USER)
        # The busiest tenth of the users make about two fifths of the searches.
        self._activity = list(accumulate(random.lognormvariate(0, 1) for _ in range(size)))
        self._needs = {
            query: frozenset(id for id, grade in grades.items() if grade > 0)
            for query, grades in judged.items()
        }
        # Broad queries are the popular ones.
        self._queries = sorted(judged, key=lambda query: (-len(self._needs[query]), query))
        self._demand = list(accumulate(r**-request.skew for r in range(1, len(judged) + 1)))
        self._wordings: dict[frozenset[str], list[str]] = defaultdict(list)
        for query in self._queries:
            self._wordings[self._needs[query]].append(query)

    def user(self) -> str:
        (number,) = self._random.choices(range(len(self._activity)), cum_weights=self._activity)
        return f"simulated-{self._seed}-{number}"

    def query(self) -> str:
        return self._random.choices(self._queries, cum_weights=self._demand)[0]

    def rewording(self, query: str) -> str | None:
        """Another query with the same relevant documents, if there is one."""
        need = self._needs[query]
        others = [other for other in self._wordings[need] if need and other != query]
        return self._random.choice(others) if others else None


def moments(count: int, days: float, random: Random) -> Iterator[float]:
    """In order, and more of them at some hours and on some days than others."""
    now = time.time()
    if not days:
        return (time.time() for _ in range(count))
    candidates = [random.uniform(0, days) for _ in range(4 * count)]
    weights = [
        (1.5 + math.cos(math.tau * a)) * (4 + math.cos(math.tau * a / 7)) for a in candidates
    ]
    ages = random.choices(candidates, weights, k=count)
    return (now - age * SECONDS_PER_DAY for age in sorted(ages, reverse=True))
