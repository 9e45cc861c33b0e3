"""Let `default` do without a model that cannot be loaded, and not wait for it at every search."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from dotori.model.semantic import ModelUnavailable, NotEmbedded

log = logging.getLogger("dotori")

RETRY_SECONDS = 60

Outcome = TypeVar("Outcome")


class Outages:
    def __init__(self) -> None:
        self._latest: tuple[object, float] = None, 0.0

    def attempt(self, model: object, work: Callable[[], Outcome]) -> Outcome | None:
        if self._latest[0] == model and time.monotonic() < self._latest[1]:
            return None
        try:
            return work()
        except (ModelUnavailable, NotEmbedded) as error:
            self._latest = model, time.monotonic() + RETRY_SECONDS
            log.warning("Searching without the model. %s", error)
            return None
