"""A cache for a method of an object that is soon replaced."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakMethod

Given = ParamSpec("Given")
Value = TypeVar("Value")


def remembered(method: Callable[Given, Value], size: int) -> Callable[Given, Value]:
    """An `lru_cache` that the method's own object can keep, and that does not keep the object.

    A cycle would hold each old snapshot's arrays and files until a full garbage collection.
    """
    weak = WeakMethod(method)

    @lru_cache(maxsize=size)
    def call(*given: Any, **named: Any) -> Any:
        return cast(Any, weak())(*given, **named)

    return cast(Callable[Given, Value], call)
