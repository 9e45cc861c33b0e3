"""Keep the workers running: each is a uvicorn server on the main process's socket."""

import signal
import socket
from functools import partial

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from dotori.server.errors import NotReady
from dotori.server.logs import LOGGING
from dotori.server.protocol import Protocol
from dotori.server.state import Deployment

SHUTDOWN_SECONDS = 30


class Supervisor(Multiprocess):
    def __init__(self, deployment: Deployment, listener: socket.socket) -> None:
        hangup = getattr(signal, "SIGHUP", None)
        on_hangup = hangup and signal.getsignal(hangup)
        super().__init__(_worker_config(deployment), [listener])
        # uvicorn would restart the workers, and so outlive a closed terminal unseen.
        if hangup:
            signal.signal(hangup, on_hangup)

    def run(self) -> None:
        super().run()
        if any(process.exitcode == STARTUP_FAILURE for process in self.processes):
            raise NotReady("A worker could not start. The log above tells why.")


def _application(deployment: Deployment) -> ASGIApp:
    """Only a worker needs the routes, which take half a second to build."""
    from dotori.server.app import create_app

    return create_app(deployment)


def _worker_config(deployment: Deployment) -> uvicorn.Config:
    return uvicorn.Config(
        partial(_application, deployment),
        factory=True,
        workers=deployment.options.workers,
        lifespan="on",
        http=Protocol,
        ws="none",
        log_config=LOGGING,
        access_log=False,
        server_header=False,
        headers=[("X-Content-Type-Options", "nosniff")],
        # Proxies keep an idle connection for a minute, and fail a request if we close it first.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=120,
    )
