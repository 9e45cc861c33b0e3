"""What a crawl did."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Skipped:
    url: str
    reason: str
    """The same words for every address that was skipped for the same cause."""
    detail: str | None = None
    """The page that it is a copy of, where it redirects to, or what is wrong with it."""


@dataclass(frozen=True)
class BrokenLink:
    url: str
    reason: str
    source: str
    """One page or sitemap that links to it."""


@dataclass(frozen=True)
class CrawlReport:
    """The counts are of documents, and include those from before an interruption."""

    added: int
    changed: int
    unchanged: int
    removed: int
    skipped: list[Skipped]
    broken: list[BrokenLink]
    warnings: list[str]
    truncated: bool
    """Whether `max_pages` or `max_depth` left links unfollowed."""
    resumed: bool
    seconds: float
