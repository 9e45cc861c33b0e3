import subprocess
import sys
from typing import Any, NamedTuple

import numba
import numpy as np

from dotori.native.pinned import Pinned


class Item(NamedTuple):
    numbers: Any
    scale: float


@numba.njit(_nrt=False)
def scaled_sum(items):
    total = 0.0
    for item in items:
        for number in item.numbers:
            total += item.scale * number
    return total


def test_a_kernel_reads_the_arrays_that_only_the_list_keeps_alive():
    items = Pinned([Item(np.arange(size), 0.5) for size in (3, 0, 1_000)])
    reusing_freed_memory = [np.ones(1_000, np.int64) for _ in range(10)]
    assert scaled_sum(items) == 0.5 * (3 + sum(range(1_000)))
    assert scaled_sum(Pinned([Item(each, 1.0) for each in reusing_freed_memory])) == 10_000


def test_a_program_that_cannot_import_this_class_still_searches(tmp_path):
    Pinned([Item(np.arange(3), 0.5)])
    program = "import dotori; c = dotori.open('c'); c.add([{'id': 'a', 'text': 'oak'}])"
    command = [sys.executable, "-c", f"{program}; print(c.search('oak').hits[0].id)"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "a\n"
