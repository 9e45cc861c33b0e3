"""Say what became of an attempt to train the ranker."""

from dataclasses import replace

from dotori.learn.report import Comparison, RankerReport
from dotori.learn.search.comparing import is_better
from dotori.ranking.learned.ranker import SearchRanker

_LACKING = {
    "clicks": "searches with a click, by different users or visitors",
    "judgments": "judged queries that are new to it, and that find a relevant document",
}
_TRIED_ON = {"clicks": "later searches", "judgments": "held-out queries"}


def too_few(report: RankerReport, needed: int) -> RankerReport:
    message = f"Search is unchanged: its ranker needs {needed:,} more {_LACKING[report.source]}."
    return replace(report, outcome="too_few", needed=needed, message=message)


def verdict(
    report: RankerReport, ranker: SearchRanker, comparison: Comparison
) -> tuple[SearchRanker | None, RankerReport]:
    figures = (
        f"{comparison.lift:+.1%} ± {comparison.margin:.1%} "
        f"on {comparison.searches:,} {_TRIED_ON[report.source]}"
    )
    report = replace(
        report,
        comparison=comparison,
        importance=ranker.importance(),
        generalizes=ranker.general is not None,
    )
    if is_better(comparison):
        message = f"The new search ranker beats what was live: {figures}."
        return ranker, replace(report, outcome="better", message=message)
    message = f"Search is unchanged: the new ranker is not clearly better, at {figures}."
    return None, replace(report, outcome="not_better", message=message)
