from contextlib import closing

import pytest

from dotori.store.tasks import TaskStore
from dotori.tasks import TaskQueue
from tests.tasks.scenery import HeldSite


@pytest.fixture
def queue(collection):
    """As a caller over HTTP has it."""
    with closing(TaskQueue(collection.folder)) as opened:
        yield opened


@pytest.fixture
def local_queue(collection):
    with closing(TaskQueue(collection.folder, local=True)) as opened:
        yield opened


@pytest.fixture
def store(collection):
    with closing(TaskStore(collection.folder)) as opened:
        yield opened


@pytest.fixture
def site():
    with closing(HeldSite()) as started:
        yield started
