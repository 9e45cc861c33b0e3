"""What the owner may ask of a ranked list: variety, and rules that move particular documents."""

from datetime import date
from math import inf
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from dotori.model.documents import as_id
from dotori.model.errors import InvalidDocument
from dotori.model.events import EventType
from dotori.model.options import Options
from dotori.model.values import SECONDS_PER_DAY, as_time, is_whole_day

MAX_WINDOW = 1_000
DEFAULT_BOOST = 2.0

Surface = Literal["search", "recommend"]


def checked_id(value: Any) -> str:
    try:
        return as_id(value)
    except InvalidDocument as error:
        raise ValueError(error) from None


def _unless_empty(value: Any) -> Any:
    return None if isinstance(value, str) and not value else value


def _several(value: Any) -> Any:
    return () if value is None else [value] if isinstance(value, str | int) else value


def _checked_time(text: str) -> str:
    if as_time(text) is None:
        raise ValueError(
            "write a date such as 2025-01-31, or a time such as 2025-01-31T09:00+09:00"
        )
    return text


OneOrSeveral = BeforeValidator(_several)
Id = Annotated[str, BeforeValidator(checked_id)]
User = Annotated[Id | None, BeforeValidator(_unless_empty)]
"""An empty one is nobody, as it is in an event."""
Text = Annotated[str, Field(pattern=r"\S")]
Share = Annotated[float, Field(ge=0, le=1)]
Position = Annotated[int, Field(ge=1, le=MAX_WINDOW)]
Moment = Annotated[
    str,
    BeforeValidator(lambda value: value.isoformat() if isinstance(value, date) else value),
    AfterValidator(_checked_time),
]


class Rule(Options):
    action: Literal["pin", "boost", "bury", "hide", "sponsor"]
    ids: Annotated[tuple[Id, ...], OneOrSeveral] = ()
    filter: Text | None = None
    """The documents that it acts on, in place of `ids`."""
    positions: Annotated[tuple[Position, ...], OneOrSeveral] = ()
    """For pin and sponsor, counted from 1. Unset, the first ones."""
    factor: Annotated[float, Field(gt=0, le=1_000)] = DEFAULT_BOOST
    """For boost, what the score is multiplied by."""

    query: Annotated[tuple[Text, ...], OneOrSeveral] = ()
    """It acts only on searches that hold one of these phrases."""
    match: Literal["contains", "exact"] = "contains"
    when_filter: Text | None = None
    """It acts only on requests whose filter requires this, as a category's page does."""
    start: Moment | None = None
    end: Moment | None = None
    """A date with no time includes that day."""
    only: Surface | None = None

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if bool(self.ids) == bool(self.filter):
            raise ValueError('name the documents by either "ids" or "filter"')
        if self.positions and self.action not in ("pin", "sponsor"):
            raise ValueError('only pin and sponsor have "positions"')
        if self.action != "boost" and self.factor != DEFAULT_BOOST:
            raise ValueError('only boost has a "factor"')
        if self.query and self.only == "recommend":
            raise ValueError('a recommendation has no query, so leave out "query" or "only"')
        if self.period[0] >= self.period[1]:
            raise ValueError('"end" must come after "start"')
        return self

    @property
    def period(self) -> tuple[float, float]:
        """From when and until when it acts, in Unix seconds."""
        start, end = as_time(self.start or ""), as_time(self.end or "")
        last_day = SECONDS_PER_DAY if is_whole_day(self.end or "") else 0
        return -inf if start is None else start, inf if end is None else end + last_day


class Reranking(Options):
    diversity: Share = 0.0
    """Maximal marginal relevance: at 0 only relevance counts, and at 1 only being different."""
    caps: dict[Text, Annotated[int, Field(ge=1)]] = Field(default_factory=dict)
    """For a field such as the seller, how many of each ten hits may share a value."""
    distinct: Annotated[tuple[Text, ...], OneOrSeveral] = ()
    """Hits that agree in all these fields are duplicates."""
    popularity_penalty: Share = 0.0
    """Scores are divided by popularity to this power."""
    window: Position = 100
    """How many of the best hits are reranked, whatever page is asked for."""


class RecommendSettings(Reranking):
    distinct: Annotated[tuple[Text, ...], OneOrSeveral] = ("title",)
    drop: Annotated[tuple[EventType, ...], OneOrSeveral] = ("purchase", "rate", "dislike", "return")
    """After one of these events, the item is no longer recommended to that user."""
    trial_position: Annotated[int, Field(ge=0, le=MAX_WINDOW)] = 10
    """Where a new item is tried out, counted from 1. With 0, none is."""
    trial_length: Annotated[int, Field(ge=1, le=100_000)] = 200
    """How often a new item may be shown there."""
