"""What a caller asks of the queue."""

import re
from typing import Annotated, Any

from pydantic import Field, field_validator

from dotori.model.options import Options
from dotori.model.settings import FieldName
from dotori.model.sizes import room_after
from dotori.store.tasks import KEPT_TASKS, Status
from dotori.tables import ReadOptions
from dotori.tasks.kinds import KINDS

MAX_NAME_BYTES = 255
MAX_OPTIONS_MB = 16
SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}

_INTERVAL = re.compile(
    r"(\d+(?:\.\d+)?) ?(|s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)", re.ASCII
)


class TaskRequest(Options):
    kind: Annotated[str, Field(json_schema_extra={"enum": list(KINDS)})]
    options: dict[str, Any] = Field(default_factory=dict)
    """Those of the operation, named as in Python."""

    @field_validator("options")
    @classmethod
    def _fit(cls, options: dict[str, Any]) -> dict[str, Any]:
        if room_after(options.values(), MAX_OPTIONS_MB * 2**20) < 0:
            raise ValueError(f"send {MAX_OPTIONS_MB} MB at most")
        return options


class ScheduleRequest(TaskRequest):
    every: Annotated[float, Field(ge=1, le=366 * SECONDS["d"], strict=True)]
    """Seconds, or a number with a unit, such as "15m", "6h" or "1d"."""

    @field_validator("every", mode="before", json_schema_input_type=float | str)
    @classmethod
    def _in_seconds(cls, every: Any) -> Any:
        if not isinstance(every, str):
            return every
        if not (interval := _INTERVAL.fullmatch(every.strip())):
            raise ValueError('write a number with a unit, such as "30s", "15m", "6h" or "1d"')
        return float(interval[1]) * SECONDS[interval[2][:1] or "s"]


class UploadRequest(ReadOptions):
    filename: str
    """Such as "products.csv". It tells the format, and names the file in messages."""
    id_field: FieldName | None = None
    title_field: FieldName | None = None
    url_field: FieldName | None = None
    image_field: FieldName | None = None

    @field_validator("filename")
    @classmethod
    def _has_no_folder(cls, name: str) -> str:
        is_plain = name.isprintable() and not set(name) & set("/\\") and name.strip(". ")
        if not is_plain or len(name.encode()) > MAX_NAME_BYTES:
            raise ValueError('give a plain file name, such as "products.csv"')
        return name


class TaskListRequest(Options):
    status: Status | None = None
    kind: str | None = None
    limit: Annotated[int, Field(ge=1, le=KEPT_TASKS)] = 20
    offset: Annotated[int, Field(ge=0, le=100 * KEPT_TASKS)] = 0
