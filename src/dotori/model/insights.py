"""What an owner asks of the request log."""

from datetime import UTC, tzinfo
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from dotori.model.options import Options
from dotori.model.wording import Wording

MAX_HOURLY_DAYS = 31


class LogRequest(Options):
    traffic: Literal["all", "real", "simulated"] = "all"
    limit: Annotated[int, Field(ge=0, le=1_000)] = 20
    """The length of each list."""

    @property
    def simulated(self) -> bool | None:
        return None if self.traffic == "all" else self.traffic == "simulated"


class AnalyticsRequest(LogRequest):
    days: Annotated[int, Field(ge=1, le=3_650)] = 30
    """Calendar days, with today as the last."""
    interval: Literal["day", "hour"] = "day"
    timezone: Annotated[str, Field(max_length=100)] = "UTC"

    @field_validator("timezone")
    @classmethod
    def _is_known(cls, name: str) -> str:
        try:
            _zone(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f'"{name}" is no time zone. Give one such as Asia/Seoul') from None
        return name

    @model_validator(mode="after")
    def _fits_a_chart(self) -> Self:
        if self.interval == "hour" and self.days > MAX_HOURLY_DAYS:
            raise ValueError(f"by the hour, ask for {MAX_HOURLY_DAYS} days at most")
        return self

    @property
    def zone(self) -> tzinfo:
        return _zone(self.timezone)


class SynonymChoice(Options):
    words: tuple[Wording, Wording]


def _zone(name: str) -> tzinfo:
    return UTC if name == "UTC" else ZoneInfo(name)
