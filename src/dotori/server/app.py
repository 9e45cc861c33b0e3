"""The application that each worker runs."""

import os
import shutil
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from multiprocessing import parent_process

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from dotori.server import routes
from dotori.server.errors import handle_errors
from dotori.server.metrics import Observed
from dotori.server.routes import search
from dotori.server.shortcut import Shortcut
from dotori.server.state import Deployment, Worker

DESCRIPTION = """Search and recommendations, in Korean and English.

Send a key as `Authorization: Bearer KEY`. An error is `{"error": {"code": ..., "message": ...}}`.
"""


def create_api() -> FastAPI:
    api = FastAPIOffline(
        title="Dotori",
        description=DESCRIPTION,
        version=version("dotori"),
        redoc_url=None,
        static_url="/docs/assets",
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
        redirect_slashes=False,
    )
    # Routes are tried in order, and nesting them by `include_router` slows each try.
    for module in sorted(routes.modules(), key=lambda module: module is not search):
        api.router.routes += module.router.routes
    handle_errors(api)
    return api


def create_app(deployment: Deployment) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Worker]]:
        with closing(Worker(deployment)) as worker:
            threading.Thread(target=worker.warm_up, daemon=True).start()
            yield {"worker": worker}

    threading.Thread(target=_end_with_parent, args=[deployment], daemon=True).start()
    api = create_api()
    api.router.lifespan_context = lifespan
    app: ASGIApp = Observed(Shortcut(api, search.router.routes, deployment.folders), deployment)
    if origins := deployment.options.cors:
        app = CORSMiddleware(
            app,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["Authorization", "Content-Type", "Content-Encoding"],
            expose_headers=["Retry-After"],
            max_age=7_200,
        )
    return app


def _end_with_parent(deployment: Deployment) -> None:
    """After a `kill -9` of the main process, no worker may keep the port."""
    if parent := parent_process():
        parent.join()
        for folder in (deployment.scratch, deployment.metrics_folder):
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)
