"""Count, time and log each request. Workers count in files of their own, which a scrape sums."""

import os
import time
from functools import cache
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dotori.server.logs import log_request
from dotori.server.state import Deployment, Worker

BUCKET_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60)


class Observed:
    def __init__(self, app: ASGIApp, deployment: Deployment) -> None:
        # The library reads this variable when it is first imported.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(deployment.metrics_folder)
        from prometheus_client import Counter, Histogram

        self._app = app
        self._deployment = deployment
        labels = ["collection", "operation"]
        requests = Counter("dotori_requests", "Requests answered.", [*labels, "status"])
        seconds = Histogram(
            "dotori_request_duration_seconds", "Time to answer.", labels, buckets=BUCKET_SECONDS
        )
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        status, start = 500, time.perf_counter()

        async def sending(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, sending)
        finally:
            self._record(scope, status, time.perf_counter() - start)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # Labels come from fixed sets, so that no caller can make up new series.
        name = scope.get("path_params", {}).get("name")
        collection = name if name in self._deployment.folders else ""
        operation = getattr(scope.get("route"), "name", "")
        self._requests(collection, operation, status).inc()
        self._seconds(collection, operation).observe(seconds)
        if self._deployment.options.access_log:
            log_request(_facts(scope, status, seconds))


def _facts(scope: Scope, status: int, seconds: float) -> dict[str, Any]:
    """What people search for is private, so the query string and the body are left out."""
    state = scope["state"]
    facts = {
        "method": scope["method"],
        "path": scope["raw_path"][:300].decode(),  # Still escaped, so it holds no control codes.
        "status": status,
        "ms": round(1_000 * seconds, 2),
        "client": scope["client"] and scope["client"][0],
        "key": state["identity"].label if "identity" in state else None,
        "error": state.get("error_code"),
    }
    return {name: value for name, value in facts.items() if value is not None}


def exposition(worker: Worker) -> bytes:
    from prometheus_client import CollectorRegistry, generate_latest
    from prometheus_client.core import GaugeMetricFamily
    from prometheus_client.multiprocess import MultiProcessCollector

    class Sizes:
        def collect(self) -> list[GaugeMetricFamily]:
            sizes = GaugeMetricFamily("dotori_documents", "Documents held.", labels=["collection"])
            for name, collection, _ in worker.served.values():
                sizes.add_metric([name], len(collection))
            return [sizes]

    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    registry.register(Sizes())
    return generate_latest(registry)
