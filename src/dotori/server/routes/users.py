"""Find users to look at. Each one's events are under /users/{user}."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel

from dotori.server.access.guards import Manager
from dotori.server.routing import new_router
from dotori.store.events.users import active_users

router = new_router("Events")


class User(BaseModel):
    user: str
    events: int
    last_seen: float


class Users(BaseModel):
    users: list[User]


@router.get("/users")
def list_users(caller: Manager, limit: Annotated[int, Query(ge=1, le=1_000)] = 20) -> Users:
    """The users of the last 10,000 events, from the latest back."""
    found = active_users(caller.collection._parts.behaviour.events, limit)
    return Users(users=[User(**user._asdict()) for user in found])
