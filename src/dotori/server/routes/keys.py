"""Keys, and the publishing of a collection's search page."""

from pydantic import BaseModel

from dotori.model.access import Grant, Key, KeyRequest, NewKey
from dotori.server.access import owner
from dotori.server.access.guards import Admin
from dotori.server.routing import new_router

router = new_router("Access")


class Keys(BaseModel):
    keys: list[Key]


class Publication(BaseModel):
    publication: Grant | None


@router.post("/keys", status_code=201)
async def create_key(caller: Admin, request: KeyRequest) -> NewKey:
    """Create a key. Its secrets are in this reply only."""
    return await caller.write(owner.create_key, **dict(request))


@router.get("/keys")
def list_keys(caller: Admin) -> Keys:
    return Keys(keys=caller.served.keys.keys())


@router.delete("/keys/{id}", status_code=204)
async def revoke_key(caller: Admin, id: str) -> None:
    """Revoke a key, and with it the user tokens that were signed for it."""
    await caller.write(owner.revoke_key, id)


@router.get("/publication")
def get_publication(caller: Admin) -> Publication:
    """What a request with no key may do. It is null while the collection is private."""
    return Publication(publication=caller.served.keys.publication())


@router.put("/publication")
async def publish(caller: Admin, grant: Grant) -> Publication:
    """Open the search page, and the public actions, to requests with no key."""
    return Publication(publication=await caller.write(owner.publish, **dict(grant)))


@router.delete("/publication", status_code=204)
async def unpublish(caller: Admin) -> None:
    await caller.write(owner.unpublish)
