"""The server's own state."""

from fastapi import Request
from fastapi.responses import PlainTextResponse

from dotori.model.errors import StorageError
from dotori.server.access.guards import ADMIN, ANYONE
from dotori.server.errors import ErrorReply, NotReady
from dotori.server.metrics import exposition
from dotori.server.routing import new_router
from dotori.server.state import worker_of

router = new_router("Status", prefix="")


@router.get("/health", dependencies=[ANYONE])
@router.head("/health", dependencies=[ANYONE], include_in_schema=False)
async def health() -> dict[str, str]:
    """Answers as long as the server runs."""
    return {"status": "ok"}


@router.get("/ready", dependencies=[ANYONE], responses={503: {"model": ErrorReply}})
@router.head("/ready", dependencies=[ANYONE], include_in_schema=False)
def ready(request: Request) -> dict[str, str]:
    """Succeeds once searches run at full speed, and while every collection can be read."""
    worker = worker_of(request)
    if not worker.is_warm:
        raise NotReady("The server is warming up. Ask again in a moment.")
    try:
        for _, collection, _ in worker.served.values():
            len(collection), collection.settings
    except StorageError:
        raise NotReady("A collection cannot be read. A search in it tells why.") from None
    return {"status": "ready"}


@router.get("/metrics", dependencies=[ADMIN], response_class=PlainTextResponse)
def metrics(request: Request) -> PlainTextResponse:
    """Prometheus metrics, summed over the workers."""
    return PlainTextResponse(exposition(worker_of(request)), media_type="text/plain; version=0.0.4")
