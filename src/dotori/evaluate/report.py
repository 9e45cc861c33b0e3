"""What an evaluation found."""

from dataclasses import dataclass

from dotori.stats import PairedTest


@dataclass(frozen=True)
class StrategyResult:
    metrics: dict[str, float]
    """Means over the judged queries, under names such as "ndcg@10"."""
    against_baseline: dict[str, PairedTest]
    """A test for each metric. The baseline itself has none."""
    no_hits: list[str]
    """The queries that found nothing. They score 0, and count."""
    per_query: dict[str, dict[str, float]]


@dataclass(frozen=True)
class EvaluationReport:
    queries: int
    """How many queries have judgments, and so were searched."""
    limit: int
    baseline: str
    strategies: dict[str, StrategyResult]
    unjudged_queries: list[str]
    """Queries with no judgments. They are left out."""
    missing_queries: list[str]
    """Ids that have judgments but no query. They are left out."""
    missing_documents: list[str]
    """Judged ids that the collection does not hold. Relevant ones count as not found."""
    tuned_weight: float | None = None
    """With `tune`, the vectors' weight that was saved."""
