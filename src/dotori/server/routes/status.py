"""The server's own state."""

from dotori.server.access.guards import ANYONE
from dotori.server.routing import new_router

router = new_router("Status", prefix="")


@router.get("/health", dependencies=[ANYONE])
async def health() -> dict[str, str]:
    """Answers as long as the server runs."""
    return {"status": "ok"}
