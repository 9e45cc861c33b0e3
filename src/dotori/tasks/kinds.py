"""The work that a task can be."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from dotori.collection import Collection
from dotori.crawl import CrawlRequest, Network, crawl
from dotori.crawl.network import PrivateAddress
from dotori.ingest import LoadRequest
from dotori.learn.request import TrainingRequest
from dotori.model.errors import CrawlFailed, InvalidRequest, did_you_mean
from dotori.model.options import Options
from dotori.model.protocols import Progress
from dotori.model.semantic import EmbedRequest
from dotori.operations import BackupRequest
from dotori.simulate import SimulationRequest


class Job(NamedTuple):
    """One attempt at a task."""

    collection: Collection
    options: dict[str, Any]
    progress: Progress
    allow_private: bool
    is_resumed: bool


class Kind(NamedTuple):
    request: type[Options]
    run: Callable[[Job], Any]
    """Returns a report. After a crash it is called again, so it must be safe to repeat."""
    unattended: Mapping[str, Any] = {}
    """The default options of a task that no person starts."""


class RebuildRequest(Options):
    """A rebuild has no options."""


def _crawl(job: Job) -> Any:
    # `resume=False` discards an older crawl's frontier, and never this task's own.
    request = CrawlRequest.of(job.options | ({"resume": True} if job.is_resumed else {}))
    try:
        return crawl(job.collection, request, job.progress, network=Network(job.allow_private))
    except CrawlFailed as error:
        if job.allow_private or str(PrivateAddress()) not in str(error):
            raise
        advice = "The operator can allow it with dotori serve --allow-private-crawls."
        raise CrawlFailed(f"{error} {advice}") from None


KINDS = {
    "backup": Kind(BackupRequest, lambda job: job.collection.backup(**job.options)),
    "crawl": Kind(CrawlRequest, _crawl),
    "embed": Kind(EmbedRequest, lambda job: job.collection.embed(**job.options)),
    "load": Kind(LoadRequest, lambda job: job.collection.load(**job.options).to_dict()),
    "rebuild": Kind(RebuildRequest, lambda job: job.collection.rebuild()),
    "simulate": Kind(SimulationRequest, lambda job: job.collection.simulate(**job.options)),
    "train": Kind(
        TrainingRequest, lambda job: job.collection.train(**job.options), {"keep_rollbacks": True}
    ),
}


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        hint = did_you_mean(name, KINDS) or f" Known: {', '.join(KINDS)}."
        raise InvalidRequest(f"{name!r:.60} is not a kind of task.{hint}")
    return KINDS[name]
