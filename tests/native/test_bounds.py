"""Proof that a run with `--bounds` checked what it was meant to."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import dotori
from dotori.native import helper, kernel
from dotori.native.bits import load_word, store_word

pytestmark = pytest.mark.bounds


def item(array, at):
    return array[at]


inlined = helper(item)


def item_by_helper(array, at):
    return inlined(array, at)


def word(array, at):
    return load_word(array, at - 7)


def stored_word(array, at):
    store_word(array, at - 7, 0)


@pytest.mark.parametrize("function", [item, item_by_helper, word, stored_word])
def test_one_byte_past_the_end_is_caught(function):
    compiled = kernel(function)
    # The memory goes on, so nothing is harmed if the checks turn out to be off.
    array = np.zeros(64, np.uint8)[:16]
    compiled(array, 15)
    with pytest.raises(IndexError):
        compiled(array, 16)


def kernels():
    root = Path(dotori.__file__).parent
    for path in root.rglob("*.py"):
        if "\n@kernel\n" in path.read_text("utf-8"):
            parts = path.relative_to(root.parent).with_suffix("").parts
            for value in vars(import_module(".".join(parts))).values():
                if getattr(value, "targetoptions", {}).get("nogil"):
                    yield value


def test_every_kernel_has_run():
    found = set(kernels())
    assert len(found) > 20
    assert [each.py_func.__qualname__ for each in found if not each.signatures] == []
