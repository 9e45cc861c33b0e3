"""What analytics and synonym mining give back."""

from dataclasses import dataclass


@dataclass
class Figures:
    """Of some searches. A figure is None where there is nothing to work it out from."""

    searches: int
    searchers: int
    """Users and visitors. Searches that name neither add none."""
    no_result_rate: float | None
    click_rate: float | None
    click_position: float | None
    conversion_rate: float | None
    latency_p50: float | None
    latency_p95: float | None


@dataclass
class IntervalFigures(Figures):
    start: str


@dataclass
class QueryFigures(Figures):
    query: str


@dataclass
class AnalyticsReport:
    start: str
    end: str
    interval: str
    simulated: int
    """How many of the searches were."""
    bots: int
    """How many requests were left out as theirs."""
    sample: float
    """The share of the logged people that was read. Counts are scaled up from it."""
    totals: Figures
    series: list[IntervalFigures]
    top_queries: list[QueryFigures]
    no_results: list[QueryFigures]
    no_clicks: list[QueryFigures]
    positions: list[int]
    """The clicks at each position, from the first."""


@dataclass
class Proposal:
    """Two wordings that seem to mean the same, and why."""

    words: tuple[str, str]
    rewrites: int
    """People who failed with the first, tried the second, and clicked."""
    failures: int
    """People who clicked nothing for a query with the first."""
    shared_clicks: float
    """How far the clicks of the two overlap, from 0 to 1."""
    searchers: int
    examples: list[tuple[str, str]]
    """Whole queries."""
    documents: list[str]
    """Those that were clicked most."""
    simulated: bool
    """Whether any of the evidence is."""
