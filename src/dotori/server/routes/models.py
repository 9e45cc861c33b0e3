"""The versions that training has promoted. Training itself is a task."""

from typing import Annotated

import anyio
from fastapi import Query
from pydantic import BaseModel

from dotori.collection import Collection
from dotori.learn.kinds import ModelName
from dotori.learn.listing import ModelList
from dotori.learn.request import RollbackRequest
from dotori.server.access.guards import Manager
from dotori.server.routing import new_router

router = new_router("Models")


class LiveVersion(BaseModel):
    model: ModelName
    version: int
    """0 if search is left with no ranker."""


@router.get("/models")
def list_models(caller: Manager) -> ModelList:
    """The kept versions, with the newest first, each with the report of its training."""
    return caller.collection.models()


@router.post("/rollback")
async def rollback(caller: Manager, request: Annotated[RollbackRequest, Query()]) -> LiveVersion:
    """Serve the previous version again."""
    kept = await anyio.to_thread.run_sync(caller.collection.models)
    model = request.model or kept.latest or "recommender"
    return LiveVersion(model=model, version=await caller.write(Collection.rollback, model))
