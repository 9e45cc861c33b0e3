"""What training found, and what it did."""

from dataclasses import dataclass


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
class TrainingReport:
    events: int
    users: int
    items: int
    default: str
    """What serves the default strategy: "ranker", "linear", "blend", or the name of one model."""
    version: int | None
    """The version that was promoted, if any."""
    validation: Validation | None
    """None if there were too few events to validate on."""
    untrained: dict[str, str]
    """What each missing model needs."""
    notes: list[str]
    """Why training fell back on something simpler, if it did."""
    seconds: float
