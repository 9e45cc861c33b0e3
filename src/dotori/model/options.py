"""The base of every typed request and of the settings."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from dotori.model.errors import DotoriError, InvalidRequest, did_you_mean


class Options(BaseModel):
    """An immutable, checked set of named values."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    error: ClassVar[type[DotoriError]] = InvalidRequest

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Check a caller's values, and raise a Dotori error that names each bad one."""
        try:
            return cls.model_validate(values)
        except ValidationError as invalid:
            raise cls.error(" ".join(map(cls._describe, invalid.errors()))) from None

    @classmethod
    def _describe(cls, fault: ErrorDetails) -> str:
        name = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            hint = did_you_mean(name, cls.model_fields)
            return f'"{name}" is unknown.{hint or " Known: " + ", ".join(cls.model_fields) + "."}'
        reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
        return f"{name}: {reason}." if name else f"{reason}."
