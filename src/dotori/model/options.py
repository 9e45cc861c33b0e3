"""The base of every typed request and of the settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from dotori.model.errors import DotoriError, InvalidRequest, did_you_mean
from dotori.model.given import as_path

FAULTS_SHOWN = 10


def at_most(items: int, *, least: int = 0) -> Any:
    """Bound a list, and the work of refusing one. It must come before any validator."""
    return Field(min_length=least or None, max_length=items, fail_fast=True)


def _named(path: Any) -> Any:
    if not str(path) or "\0" in str(path):
        raise ValueError("give the path of a file or folder")
    return path


UserPath = Annotated[Path, BeforeValidator(_named), AfterValidator(as_path)]


class Options(BaseModel):
    """An immutable, checked set of named values."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    error: ClassVar[type[DotoriError]] = InvalidRequest

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Check a caller's values, and raise a Dotori error that names the bad ones."""
        try:
            return cls.model_validate(values)
        except ValidationError as invalid:
            faults = invalid.errors()
            shown = " ".join(map(cls._describe, faults[:FAULTS_SHOWN]))
            more = f" There are {len(faults):,} faults in all." if faults[FAULTS_SHOWN:] else ""
            raise cls.error(shown + more) from None

    @classmethod
    def _describe(cls, fault: ErrorDetails) -> str:
        name = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            known = _names_at(cls, fault["loc"][:-1])
            hint = did_you_mean(str(fault["loc"][-1]), known)
            listing = f" Known: {', '.join(known)}." if known else ""
            return f'"{name}" is unknown.{hint or listing}'
        if fault["type"] == "too_long":
            return f"{name}: give at most {fault['ctx']['max_length']:,} items."
        reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
        return f"{name}: {reason}." if name else f"{reason}."


def _names_at(kind: Any, path: tuple[int | str, ...]) -> list[str]:
    """The names that the options at a path may have, through any lists, dicts and unions."""
    fields = getattr(kind, "model_fields", None)
    if fields is None:
        return [name for inner in get_args(kind) for name in _names_at(inner, path)]
    for place, step in enumerate(path):
        if step in fields:
            return _names_at(fields[step].annotation, path[place + 1 :])
    return list(fields)
