"""The collections, and for each its settings, its analysis and its quality."""

from typing import Annotated, Any

from fastapi import Body, Request
from pydantic import BaseModel, Field

from dotori.collection import Collection
from dotori.evaluate import EvaluationReport, EvaluationRequest, evaluation
from dotori.evaluate.request import Grades
from dotori.model.options import Options
from dotori.model.requests import MAX_QUERY_LENGTH
from dotori.model.reranking import Id
from dotori.model.settings import Settings
from dotori.server.access.guards import ANY_KEY, Identity, Manager, Reader
from dotori.server.replies import JsonReply
from dotori.server.routing import new_router
from dotori.server.state import Served, worker_of
from dotori.tasks.options import refuse_path

router = new_router("Collections", prefix="/collections")


class Summary(BaseModel):
    name: str
    documents: int
    published: bool


class Collections(BaseModel):
    collections: list[Summary]


class Fields(BaseModel):
    fields: list[str]


class AnalyzeRequest(Options):
    text: Annotated[str, Field(max_length=MAX_QUERY_LENGTH)]


class InlineEvaluationRequest(EvaluationRequest):
    """Over HTTP, queries and judgments are never paths on the server."""

    queries: dict[Id, str]
    qrels: dict[Id, Grades]


@router.get("")
def list_collections(identity: Annotated[Identity, ANY_KEY], request: Request) -> Collections:
    """Every collection for the admin key, and its own for a key that may read."""
    everything = worker_of(request).served.values()
    return Collections(
        collections=[_summary(each) for each in everything if identity.may_read(each.name)]
    )


@router.get("/{name}")
def get_collection(caller: Reader) -> Summary:
    return _summary(caller.served)


@router.get("/{name}/fields")
def list_fields(caller: Reader) -> Fields:
    """The dotted names of the fields that documents have."""
    return Fields(fields=caller.view.fields)


@router.get("/{name}/settings")
def get_settings(caller: Reader) -> Settings:
    return caller.collection.settings


@router.patch("/{name}/settings")
async def configure(
    caller: Manager, changes: Annotated[dict[str, Any], Body(examples=[{"k1": 1.5}])]
) -> Settings:
    """Change some settings, and keep the others. A null puts one back to its default."""
    return await caller.write(_configure, changes)


@router.post("/{name}/analyze", response_model=dict[str, Any])
def analyze(caller: Reader, request: AnalyzeRequest) -> JsonReply:
    """The words of a text, each with the tokens that the collection indexes for it."""
    return JsonReply({"words": caller.collection.analyze(request.text)})


@router.post("/{name}/evaluate", response_model=EvaluationReport)
async def evaluate(caller: Manager, request: InlineEvaluationRequest) -> JsonReply:
    """Measure strategies against relevance judgments."""
    # It writes nothing, but its many searches would slow a worker's visitors.
    return JsonReply(await caller.write(evaluation.evaluate, request))


def _configure(collection: Collection, changes: dict[str, Any]) -> Settings:
    """A folder that the operator chose may be sent back as it is, but no other may be named."""
    current = collection.settings
    for name, value in current.changed(changes).semantic:
        if value != getattr(current.semantic, name):
            refuse_path(name, value, "dotori configure")
    return collection.configure(changes)


def _summary(served: Served) -> Summary:
    name, collection, keys = served
    return Summary(name=name, documents=len(collection), published=keys.publication() is not None)
