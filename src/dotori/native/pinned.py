"""Lay tuples of arrays out once as kernels read them, so that a call need not unpack each array."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numba
import numpy as np
from numba.core.registry import cpu_target
from numba.extending import models, register_model, unbox

from dotori.native.compiler import cache_folder, kernel_in

Item = TypeVar("Item")

_Layout = tuple[Any, np.dtype[np.void], Callable[..., None]]
"""Numba's type for the array, NumPy's for an item, and the kernel that puts one in its place."""

_LAYOUTS: dict[type, _Layout] = {}


class Pinned(Generic[Item]):
    """In a kernel, an array of named tuples. There must be some, and their types must be alike."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items  # The memory holds only their addresses.
        self._numba_type_, record, put = _layout_of(items[0])
        self.memory = np.empty(len(items), record)
        for place, item in enumerate(items):
            put(self, place, item)

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Item]: ...
        def __getitem__(self, place: int) -> Item: ...
        def __setitem__(self, place: int, item: Item) -> None: ...


class _PinnedType(numba.types.Array):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        super().__init__(item, 1, "C", name=f"pinned({item})")

    def copy(self, **changes: Any) -> Any:
        return numba.types.Array(self.dtype, 1, "C").copy(**changes)


register_model(_PinnedType)(models.ArrayModel)


@unbox(_PinnedType)  # type: ignore[untyped-decorator]
def _unbox(kind: Any, pinned: Any, call: Any) -> Any:
    memory = call.pyapi.object_getattr_string(pinned, "memory")
    call.pyapi.decref(memory)  # The caller's reference keeps it alive.
    return call.unbox(numba.types.Array(kind.dtype, 1, "C"), memory)


def _layout_of(item: object) -> _Layout:
    if (kind := type(item)) not in _LAYOUTS:
        compiled, target = numba.typeof(item), cpu_target.target_context
        size = target.get_abi_sizeof(target.get_data_type(compiled))
        # To read a kernel's cache, Numba imports every class that the kernel was ever given.
        folder = cache_folder(kind.__module__) / f"{kind.__module__}.{kind.__name__}"
        _LAYOUTS[kind] = _PinnedType(compiled), np.dtype((np.void, size)), kernel_in(folder, _put)
    return _LAYOUTS[kind]


def _put(pinned: Pinned[Item], place: int, item: Item) -> None:
    pinned[place] = item
