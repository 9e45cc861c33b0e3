"""Documents: add, change, read and delete them, one at a time or in bulk."""

from typing import Annotated, Any, Literal

from fastapi import Body, Request
from pydantic import BaseModel, Field, StrictInt

from dotori.collection import Collection
from dotori.ingest import LoadRequest
from dotori.model.errors import NotFound
from dotori.model.options import Options
from dotori.server import uploads
from dotori.server.access.caller import Caller
from dotori.server.access.guards import Reader, Writer
from dotori.server.bodies import FILE_BODY, MAX_JSON_MB, check_file, media_type, spooled
from dotori.server.errors import Problem, UnsupportedMediaType
from dotori.server.queries import from_query, query_parameters
from dotori.server.replies import JsonReply
from dotori.server.routing import new_router

JSON_LINES = ("application/x-ndjson", "application/jsonl", "application/x-jsonlines")


router = new_router("Documents")


class PageRequest(Options):
    limit: Annotated[int, Field(ge=0, le=10_000)] = 100
    offset: Annotated[int, Field(ge=0)] = 0
    filter: str | None = None
    sort: str | None = None


class Documents(BaseModel):
    documents: list[dict[str, Any]]
    total: int


class Written(BaseModel):
    written: int
    unchanged: int
    problems: list[Problem]


class Deleted(BaseModel):
    deleted: int


def _body(schemas: dict[str, Any]) -> dict[str, Any]:
    content = {media: {"schema": schema} for media, schema in schemas.items()}
    return {"requestBody": {"required": True, "content": content}}


_ARRAY = {
    "type": "array",
    "items": {"type": "object"},
    "examples": [[{"id": "1", "title": "도토리"}]],
}
_DOCUMENTS = _body({"application/json": _ARRAY, JSON_LINES[0]: {"type": "string"}})


@router.post("/documents", response_model=Written, openapi_extra=_DOCUMENTS)
async def add_documents(caller: Writer, request: Request) -> JsonReply:
    """Add documents, or replace them by id. By the reply they are durable and searchable."""
    return await _write(caller, "add", request)


@router.patch("/documents", response_model=Written, openapi_extra=_DOCUMENTS)
async def update_documents(caller: Writer, request: Request) -> JsonReply:
    """Change some fields of existing documents. A null removes a field."""
    return await _write(caller, "update", request)


@router.get("/documents", response_model=Documents, openapi_extra=query_parameters(PageRequest))
def list_documents(caller: Reader, request: Request) -> JsonReply:
    """Page through the documents. With no `sort`, they come in the order of their arrival."""
    results = caller.view.search(strategy="bm25", **dict(from_query(PageRequest, request)))
    return JsonReply({"documents": [hit.document for hit in results], "total": results.total})


@router.post("/documents/delete")
async def delete_documents(
    caller: Writer, ids: Annotated[list[str | StrictInt], Body()]
) -> Deleted:
    """Delete the documents of these ids, and count those that existed."""
    return Deleted(deleted=await caller.write(Collection.delete, ids))


@router.get("/documents/{id:text}", response_model=dict[str, Any])
def get_document(caller: Reader, id: str) -> JsonReply:
    if (document := caller.collection.get(id)) is None:
        raise NotFound(f'No document has the id "{id:.200}". An id must be percent-encoded.')
    return JsonReply(document)


@router.delete("/documents/{id:text}")
async def delete_document(caller: Writer, id: str) -> Deleted:
    return Deleted(deleted=await caller.write(Collection.delete, [id]))


@router.put(
    "/files/{file_name}",
    response_model=dict[str, Any],
    openapi_extra=FILE_BODY | query_parameters(LoadRequest, leave_out=["source", "base_url"]),
)
async def load_file(caller: Writer, file_name: str, request: Request) -> JsonReply:
    """Add the rows of a table (CSV, Excel, JSON, Parquet), or any other file as one document."""
    check_file(request, file_name)
    options = from_query(LoadRequest, request, source=file_name)
    async with spooled(request, file_name) as path:
        located = options.model_copy(update={"source": (path,)})
        return JsonReply(await caller.write(uploads.load_file, located))


async def _write(caller: Caller, method: Literal["add", "update"], request: Request) -> JsonReply:
    if media_type(request) == "application/json":
        body = spooled(request, "body.json", MAX_JSON_MB)
    elif media_type(request) in JSON_LINES:
        body = spooled(request, "body.jsonl")
    else:
        raise UnsupportedMediaType(
            f"Send application/json or {JSON_LINES[0]}. A file in another format goes to "
            f"PUT /collections/{caller.name}/files/FILE_NAME."
        )
    async with body as path:
        return JsonReply(await caller.write(uploads.write_documents, method, path))
