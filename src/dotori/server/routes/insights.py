"""Analytics, proposed synonyms, and simulated traffic. A simulation itself is a task."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel

from dotori.collection import Collection
from dotori.insights.report import AnalyticsReport, Proposal
from dotori.model.insights import AnalyticsRequest, LogRequest, SynonymChoice
from dotori.model.settings import Settings
from dotori.server.access.guards import Manager
from dotori.server.routes.events import Erased
from dotori.server.routing import new_router

router = new_router("Analytics")


class Proposals(BaseModel):
    proposals: list[Proposal]


@router.get("/analytics")
def get_analytics(
    caller: Manager, request: Annotated[AnalyticsRequest, Query()]
) -> AnalyticsReport:
    """What people searched for, and what came of it."""
    return caller.collection.analytics(**dict(request))


@router.get("/synonyms/proposals")
def list_synonym_proposals(caller: Manager, request: Annotated[LogRequest, Query()]) -> Proposals:
    """Synonyms that the log suggests, each with its evidence."""
    return Proposals(proposals=caller.collection.synonyms.proposals(**dict(request)))


@router.post("/synonyms/accept")
async def accept_synonym(caller: Manager, choice: SynonymChoice) -> Settings:
    """Make two wordings synonyms."""
    return await caller.write(_accept, choice.words)


@router.post("/synonyms/reject")
async def reject_synonym(caller: Manager, choice: SynonymChoice) -> Settings:
    """Never propose two wordings again."""
    return await caller.write(_reject, choice.words)


@router.delete("/simulation")
async def erase_simulated(caller: Manager) -> Erased:
    """Remove all simulated events and requests."""
    return Erased(**await caller.write(Collection.erase_simulated))


def _accept(collection: Collection, words: tuple[str, str]) -> Settings:
    return collection.synonyms.accept(*words)


def _reject(collection: Collection, words: tuple[str, str]) -> Settings:
    return collection.synonyms.reject(*words)
