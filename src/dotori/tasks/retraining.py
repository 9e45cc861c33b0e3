"""A server trains by itself, every `learning.retrain_hours`, if events have come."""

import logging
import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from dotori.collection import Collection
from dotori.collection.training import events_seen
from dotori.learn.listing import ModelList
from dotori.tasks.kinds import KINDS
from dotori.tasks.queue import TaskQueue
from dotori.tasks.requests import TaskListRequest, TaskRequest

POLL_SECONDS = 1.0

log = logging.getLogger(__name__)


@contextmanager
def retraining(collections: Sequence[Collection]) -> Iterator[None]:
    stopping = threading.Event()
    retrainers = {each.folder.name: Retrainer(each, time.time()) for each in collections}

    def watch() -> None:
        while not stopping.wait(POLL_SECONDS):
            for name, retrainer in retrainers.items():
                try:
                    retrainer.step(time.time())
                except Exception:
                    log.exception("The training of %s cannot be queued for now.", name)

    thread = threading.Thread(target=watch, name="dotori-retraining", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


class Retrainer:
    def __init__(self, collection: Collection, now: float) -> None:
        self._collection = collection
        self._started = now
        self._last = -math.inf
        self._events = 0

    def step(self, now: float) -> None:
        every = 3_600 * self._collection.settings.learning.retrain_hours
        if not every or now < self._last + every:
            return
        with closing(TaskQueue(self._collection.folder)) as queue:
            # Someone else may have trained meanwhile: the owner, or another server.
            models = self._collection.models()
            self._last = self._last_training(queue, models)
            if now < self._last + every:
                return
            self._last, events = now, events_seen(self._collection)
            has_own_schedule = any(each.kind == "train" for each in queue.schedules())
            learned = [kept.report.last_event for kept in models.recommender]
            if events > max([self._events, *learned]) and not has_own_schedule:
                queue.submit(TaskRequest(kind="train", options=dict(KINDS["train"].unattended)))
                self._events = events

    def _last_training(self, queue: TaskQueue, models: ModelList) -> float:
        tasks = queue.latest(TaskListRequest(kind="train"))
        moments = [task.created_at for task in tasks] + [v.promoted_at for v in models.recommender]
        return max(moments).timestamp() if moments else self._started
