"""Every error that a caller can cause. Each has a stable code, and a message with a way out."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple


class DotoriError(Exception):
    """The root of Dotori's errors. `code` names the kind, and never changes."""

    code = "error"


class InvalidRequest(DotoriError):
    code = "invalid_request"


class InvalidFilter(InvalidRequest):
    code = "invalid_filter"


class InvalidSettings(InvalidRequest):
    code = "invalid_settings"


class LimitExceeded(InvalidRequest):
    code = "limit_exceeded"


class HiddenField(InvalidRequest):
    code = "hidden_field"


class InvalidDocument(DotoriError):
    code = "invalid_document"


class UnreadableFile(DotoriError):
    code = "unreadable_file"


class NotFound(DotoriError):
    code = "not_found"


class MissingDependency(DotoriError):
    code = "missing_dependency"


class NotConverged(DotoriError):
    code = "not_converged"


class CrawlFailed(DotoriError):
    code = "crawl_failed"


class SyncFailed(DotoriError):
    code = "sync_failed"


class ExpiredResults(DotoriError):
    code = "expired_results"


class StorageError(DotoriError):
    code = "storage_error"


class Unavailable(StorageError):
    """A server is out of reach for now. The same request may work later."""

    code = "unavailable"


class Problem(NamedTuple):
    """One piece of input that was left out: where it is, and why."""

    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


class RejectedDocuments(InvalidDocument):
    """Some documents of a write were bad. The others were stored."""

    SHOWN = 5

    def __init__(self, problems: Sequence[Problem], accepted: int) -> None:
        super().__init__(problems, accepted)
        self.problems = list(problems)
        self.accepted = accepted

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[: self.SHOWN]]
        lines.append(f"{len(self.problems):,} rejected, {self.accepted:,} stored.")
        return "\n".join(lines)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to end a message with, or nothing if no known name is close."""
    by_folded_name = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_folded_name, n=1)
    return f' Did you mean "{by_folded_name[close[0]]}"?' if close else ""


def way_out(name: str, known: Collection[str]) -> str:
    """A sentence to end a message with: the closest of a few names, or else all of them."""
    return did_you_mean(name, known) or f" Choose from: {', '.join(known)}."
