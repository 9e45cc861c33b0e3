"""What training found, and what it did."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Measures:
    """Of one model's lists, over the validated users."""

    ndcg: float
    precision: float
    recall: float
    coverage: float
    """The share of the catalogue that is in any list."""
    diversity: float | None
    """One less the mean likeness in content of two items of a list. None with no content."""
    novelty: float
    """The mean surprise of an item in bits: -log2 of the share of users who liked it."""
    serendipity: float
    """Precision, counting only the hits that the popular list would not have shown."""
    popularity_bias: float
    """The mean popularity of what is shown, over that of what the users went on to like."""
    exposure: dict[str, float]
    """Each group's share of the attention, which falls with rank as nDCG's gain does."""


@dataclass(frozen=True)
class Validation:
    split: str
    """One of "time", "last_items" and "random_items"."""
    since: str | None
    """For a time split, the hidden events are those after this moment."""
    users: int
    k: int
    models: dict[str, Measures]
    """With the best nDCG first."""
    rmse: dict[str, float]
    """Of each model that predicts ratings, and of "biases", a baseline. Empty with no ratings."""
    groups: dict[str, float]
    """Each group's share of the catalogue, to compare with its exposure."""


@dataclass(frozen=True)
class RecommenderComparison:
    """Of the new recommender and the live one, on events that neither has seen."""

    users: int
    live: float
    """The mean nDCG."""
    new: float
    p_value: float


@dataclass(frozen=True)
class Comparison:
    """Of two search rankers, on held-out searches."""

    searches: int
    live: float
    """The mean DCG. From clicks it is a counterfactual estimate, and from judgments nDCG@10."""
    new: float
    lift: float
    """As a share of `live`."""
    margin: float
    """Half of the lift's 99% interval."""


@dataclass(frozen=True)
class RankerReport:
    source: Literal["clicks", "judgments"]
    searches: int
    clicks: int
    """From judgments, the relevant documents that the searches found."""
    queries: int
    outcome: Literal["promoted", "better", "not_better", "too_few"] = "too_few"
    """It is "better" if it would have been promoted, but for `promote=False` or a rollback."""
    message: str = ""
    version: int | None = None
    needed: int = 0
    """How many more clicked searches, or judged queries, it takes."""
    examination: list[float] = field(default_factory=list)
    """How likely each position is to be looked at, against the first."""
    importance: dict[str, float] = field(default_factory=dict)
    """Each feature's share of the trees' gain, with the greatest first."""
    comparison: Comparison | None = None
    generalizes: bool = False
    """Whether it also reorders the hits of queries that it has never seen."""


@dataclass(frozen=True)
class TrainingReport:
    """All but `ranker` and `seconds` are about recommendations."""

    events: int
    last_event: int
    """The log's sequence number when training began. Later events are new to these models."""
    users: int
    items: int
    default: str
    """What serves the default strategy: "ranker", "linear", "blend", or the name of one model."""
    version: int | None
    """The version that was promoted, if any."""
    validation: Validation | None
    """None if there were too few events to validate on."""
    comparison: RecommenderComparison | None
    """None if nothing is live, or if too few users have come back since that was trained."""
    untrained: dict[str, str]
    """What each missing model needs."""
    notes: list[str]
    """Why training fell back on something simpler, or promoted nothing, if it did."""
    seconds: float
    ranker: RankerReport | None = None
    """None only in the report that a version of the recommender keeps."""
