"""Read a request's body, within limits."""

from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import anyio
import orjson
from fastapi import Request

from dotori.model.errors import InvalidRequest, LimitExceeded, StorageError
from dotori.server.errors import BodyTooLarge, InvalidJson, UnsupportedMediaType
from dotori.server.state import worker_of

MAX_PUBLIC_MB = 1
MAX_JSON_MB = 64
MAX_NESTING = 64
MAX_FILE_NAME_BYTES = 255

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
FILE_BODY = {"requestBody": {"required": True, "content": _BYTES}}
"""The `openapi_extra` of a route that takes a file."""

# What curl, and a browser's sendBeacon, call JSON unless they are told otherwise.
_UNSPECIFIC_TYPES = ("", "application/x-www-form-urlencoded", "text/plain")


def media_type(request: Request) -> str:
    given = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    return "application/json" if given in _UNSPECIFIC_TYPES or given.endswith("+json") else given


async def read_json(request: Request, max_mb: int) -> Any:
    """The body's value. An empty body counts as an empty object."""
    advice = "Send less in each request."
    body = b"".join([chunk async for chunk in _chunks(request, max_mb, advice)])
    if body and media_type(request) != "application/json":
        raise UnsupportedMediaType("Send JSON, with the header Content-Type: application/json.")
    if body and "content-encoding" in request.headers:
        raise UnsupportedMediaType("Only uploads of documents may be compressed.")
    return parse_json(body.removeprefix(BOM_UTF8) or b"{}", "The body")


def parse_json(text: bytes | str, subject: str) -> Any:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InvalidJson(f"{subject} is not valid JSON in UTF-8: {error}.") from None
    # Each level takes two brackets, so most bodies are too short to need the walk.
    if len(text) > 2 * MAX_NESTING and _nests_too_deep(value):
        raise LimitExceeded(f"{subject} nests more than {MAX_NESTING} deep. Flatten it.")
    return value


def _nests_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        nests = [each for each in level if isinstance(each, dict | list)]
        if not nests:
            return False
        level = [x for nest in nests for x in (nest.values() if isinstance(nest, dict) else nest)]
    return True


def refuse_form(request: Request) -> None:
    if media_type(request).startswith("multipart/"):
        raise UnsupportedMediaType("Send the file itself as the body, with no form around it.")


def check_file(request: Request, file_name: str) -> None:
    refuse_form(request)
    is_plain = file_name.strip(". ") and file_name.isprintable() and not set(file_name) & set("\\:")
    if not is_plain or len(file_name.encode()) > MAX_FILE_NAME_BYTES:
        raise InvalidRequest("End the URL with a plain file name, such as products.csv.")


@asynccontextmanager
async def spooled(request: Request, name: str, max_mb: int | None = None) -> AsyncIterator[Path]:
    """The body as a temporary file, so that a large one costs a worker neither memory nor time."""
    most, advice = worker_of(request).options.max_upload_mb, "Split it, or raise --max-upload-mb."
    if max_mb and max_mb < most:
        most, advice = max_mb, "Split it, or send it as JSON Lines."
    with _storing():
        folder = TemporaryDirectory(dir=worker_of(request).deployment.scratch)
    try:
        path = Path(folder.name, name)
        with _storing():
            async with await anyio.open_file(path, "wb") as file:
                async for chunk in _chunks(request, most, advice):
                    await file.write(chunk)
        yield path
    finally:
        await anyio.to_thread.run_sync(folder.cleanup)


@contextmanager
def _storing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"The upload cannot be stored: {error.strerror}. Free some space in the server's "
            "temporary folder, or name another in TMPDIR."
        ) from error


async def _chunks(request: Request, max_mb: int, advice: str) -> AsyncIterator[bytes]:
    too_large = f"This body may be {max_mb:,} MB at most. {advice}"
    room = max_mb * 2**20
    if int(request.headers.get("content-length", 0)) > room:
        raise BodyTooLarge(too_large)
    async for chunk in request.stream():
        if (room := room - len(chunk)) < 0:
            raise BodyTooLarge(too_large)
        yield chunk
