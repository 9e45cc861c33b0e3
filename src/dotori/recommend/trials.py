"""The slot in which new items are tried out, since no model can know that they are good."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from dotori.model.recommending import ListRequest
from dotori.recommend.bandit import Bandit
from dotori.recommend.catalogue import Catalogue
from dotori.recommend.sources import Keys, Mask
from dotori.store.events import RequestLog

MAX_ON_TRIAL = 200
KNOWN_FROM_USERS = 10
"""An item that this many users took to can stand on its own."""
REFRESH_SECONDS = 60


class Trial(NamedTuple):
    key: int
    probability: float


class Trials:
    """The new items of one moment, and how each has fared in the slot."""

    def __init__(
        self,
        catalogue: Catalogue,
        established: int,
        popularity: Callable[[Keys], NDArray[np.floating]],
        log: RequestLog,
    ) -> None:
        self._catalogue = catalogue
        self._made = time.monotonic()
        times_shown = log.times_on_trial()
        new = catalogue.keys[catalogue.keys > established]
        new = new[popularity(new) < KNOWN_FROM_USERS][::-1][: MAX_ON_TRIAL + len(times_shown)]
        ids, _ = catalogue.snapshot.identify(catalogue.candidates(new))
        shown = np.array([times_shown.get(id, 0) for id in ids], np.int64)
        running = np.flatnonzero(shown < catalogue.settings.recommend.trial_length)[:MAX_ON_TRIAL]
        won = np.array(log.trials_won([ids[index] for index in running]), np.int64)
        self._keys = new[running]
        self._seed = sum(times_shown.values())
        self._bandit = Bandit(shown[running], won, self._seed)

    def is_current(self, catalogue: Catalogue) -> bool:
        return catalogue is self._catalogue and time.monotonic() < self._made + REFRESH_SECONDS

    def choose(self, allowed: Mask, ahead: Keys, request: ListRequest) -> Trial | None:
        """A visitor keeps their lot until the next refresh, so their pages fit together."""
        arms = np.flatnonzero(allowed[self._keys] & ~np.isin(self._keys, ahead))
        if not len(arms):
            return None
        visitor = request.user or getattr(request, "history", None)
        arm, probability = self._bandit.choose(
            arms, xxh3_64_intdigest(ascii(visitor).encode(), self._seed)
        )
        return Trial(int(self._keys[arm]), probability)
