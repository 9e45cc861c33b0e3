"""The application that each worker runs."""

import os
import shutil
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from multiprocessing import parent_process

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from dotori.server import routes
from dotori.server.errors import handle_errors
from dotori.server.state import Deployment, Worker


def create_app(deployment: Deployment) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Worker]]:
        with closing(Worker(deployment)) as worker:
            yield {"worker": worker}

    threading.Thread(target=_end_with_parent, args=[deployment], daemon=True).start()
    app = FastAPI(
        title="Dotori", version=version("dotori"), lifespan=lifespan, docs_url=None, redoc_url=None
    )
    for module in routes.modules():
        app.include_router(module.router)
    handle_errors(app)
    if not (origins := deployment.options.cors):
        return app
    return CORSMiddleware(
        app,
        allow_origins=origins,
        allow_methods=["*"],
        allow_headers=["Authorization", "Content-Type", "Content-Encoding"],
        expose_headers=["Retry-After"],
        max_age=7_200,
    )


def _end_with_parent(deployment: Deployment) -> None:
    """After a `kill -9` of the main process, no worker may keep the port."""
    if parent := parent_process():
        parent.join()
        shutil.rmtree(deployment.scratch, ignore_errors=True)
        os._exit(1)
