"""The working memory of each thread's kernels."""

import threading
from typing import NamedTuple

import numpy as np

from dotori.index.postings.cursors import Hits
from dotori.index.postings.layout import MAX_ROW
from dotori.index.postings.narrowing import Narrowed, nothing_narrowed
from dotori.index.postings.window import Window, empty_window
from dotori.model.lazy import lazy
from dotori.native.pinned import Pinned


class Scratch(NamedTuple):
    window: Window
    hits: Hits
    narrowed: Narrowed


class _Memory(threading.local):
    @lazy
    def scratch(self) -> Pinned[Scratch]:
        hits = Hits._make(np.empty((2, MAX_ROW + 1), np.uint32))
        return Pinned([Scratch(empty_window(), hits, nothing_narrowed())])


memory = _Memory()
