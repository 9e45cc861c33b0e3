"""The methods whose work the server does, however long it takes."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotori.client.connection import Connection
from dotori.client.replies import typed
from dotori.client.tasks import run_task
from dotori.model.errors import InvalidRequest
from dotori.model.options import Options
from dotori.model.protocols import Progress
from dotori.model.semantic import EmbedRequest

if TYPE_CHECKING:
    from dotori.crawl import CrawlReport
    from dotori.evaluate import EvaluationReport
    from dotori.indexing.embedding import EmbedReport
    from dotori.learn.listing import ModelList
    from dotori.learn.report import TrainingReport


class Working:
    _connection: Connection
    _progress: Progress

    def crawl(self, urls: str | Iterable[str], **options: Any) -> "CrawlReport":
        from dotori.crawl import CrawlReport, CrawlRequest

        return typed(CrawlReport, self._task("crawl", CrawlRequest.of({"urls": urls, **options})))

    def embed(self, model: str | Path | None = None, **options: Any) -> "EmbedReport":
        from dotori.indexing.embedding import EmbedReport

        request = EmbedRequest.of(options if model is None else {"model": model, **options})
        if request.function:
            raise InvalidRequest(
                "A function cannot run on the server. Name a model, or add the vectors to the "
                "documents and give vector_field."
            )
        return typed(EmbedReport, self._task("embed", request))

    def train(self, **options: Any) -> "TrainingReport":
        from dotori.evaluate import EvaluationRequest
        from dotori.evaluate.evaluation import read_both
        from dotori.learn.report import TrainingReport
        from dotori.learn.request import TrainingRequest

        request = TrainingRequest.of(options)
        if request.queries is not None and request.qrels is not None:
            judgments = EvaluationRequest(queries=request.queries, qrels=request.qrels)
            queries, qrels = read_both(judgments)
            request = request.model_copy(update={"queries": queries, "qrels": qrels})
        return typed(TrainingReport, self._task("train", request))

    def models(self) -> "ModelList":
        from dotori.learn.listing import ModelList

        return typed(ModelList, self._connection.call("GET", "/models"))

    def rollback(self, model: str | None = None) -> int:
        named = {} if model is None else {"model": model}
        return int(self._connection.call("POST", "/rollback", params=named)["version"])

    def rebuild(self) -> None:
        self._task("rebuild", None)

    def evaluate(self, queries: Any, qrels: Any, **options: Any) -> "EvaluationReport":
        from dotori.evaluate import EvaluationReport, EvaluationRequest
        from dotori.evaluate.evaluation import read_both

        request = EvaluationRequest.of({"queries": queries, "qrels": qrels, **options})
        queries, qrels = read_both(request)
        inline = request.model_copy(update={"queries": queries, "qrels": qrels})
        reply = self._connection.call("POST", "/evaluate", inline, timeout=None)
        return typed(EvaluationReport, reply)

    def _task(self, kind: str, request: Options | None) -> Any:
        return run_task(self._connection, kind, request, self._progress)
