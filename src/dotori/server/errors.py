"""Each error's HTTP status, and the one shape in which all errors are sent."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from dotori.model import errors
from dotori.model.errors import DotoriError, InvalidRequest
from dotori.model.options import Options
from dotori.model.semantic import ModelUnavailable
from dotori.server.replies import JsonReply

log = logging.getLogger(__name__)


class InvalidJson(InvalidRequest):
    code = "invalid_json"


class Unauthorized(DotoriError):
    code = "unauthorized"


class ExpiredToken(Unauthorized):
    code = "expired_token"


class Forbidden(DotoriError):
    code = "forbidden"


class UnknownHost(Forbidden):
    code = "unknown_host"


class BodyTooLarge(DotoriError):
    code = "body_too_large"


class UnsupportedMediaType(DotoriError):
    code = "unsupported_media_type"


class RateLimited(DotoriError):
    code = "rate_limited"


class NotReady(DotoriError):
    """The server's own state, which unlike a store's failure is no secret and no fault."""

    code = errors.Unavailable.code


STATUSES: dict[type, HTTPStatus] = {
    DotoriError: HTTPStatus.BAD_REQUEST,
    Unauthorized: HTTPStatus.UNAUTHORIZED,
    Forbidden: HTTPStatus.FORBIDDEN,
    errors.HiddenField: HTTPStatus.FORBIDDEN,
    errors.NotFound: HTTPStatus.NOT_FOUND,
    errors.ExpiredResults: HTTPStatus.CONFLICT,
    BodyTooLarge: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    UnsupportedMediaType: HTTPStatus.UNSUPPORTED_MEDIA_TYPE,
    RateLimited: HTTPStatus.TOO_MANY_REQUESTS,
    NotReady: HTTPStatus.SERVICE_UNAVAILABLE,
    errors.Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
    ModelUnavailable: HTTPStatus.SERVICE_UNAVAILABLE,
    errors.StorageError: HTTPStatus.INSUFFICIENT_STORAGE,
}

_HEADERS = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.TOO_MANY_REQUESTS: {"Retry-After": "1"},
    HTTPStatus.SERVICE_UNAVAILABLE: {"Retry-After": "1"},
}


class Fault(BaseModel):
    code: str
    message: str


class Problem(BaseModel):
    place: str
    reason: str


class ErrorReply(BaseModel):
    error: Fault
    problems: list[Problem] = []


def status_of(error: DotoriError) -> HTTPStatus:
    return next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(DotoriError)
    async def refused(request: Request, error: DotoriError) -> Response:
        status, message = status_of(error), str(error)
        if isinstance(error, errors.StorageError):
            log.error(message)
            caller = getattr(request.state, "caller", None)
            if caller is None or caller.is_public:
                message = "The server's storage has failed. Its log tells the operator why."
        problems = error.problems if isinstance(error, errors.RejectedDocuments) else None
        return _reply(request, status, error.code, message, _HEADERS.get(status), problems)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        """Say what the library would say of the same values."""
        body = request.scope["route"].body_field
        declared = body and body.field_info.annotation
        model = (
            declared if isinstance(declared, type) and issubclass(declared, Options) else Options
        )
        faults = [fault | {"loc": fault["loc"][1:] or ["body"]} for fault in error.errors()[:10]]
        return await refused(request, model.error(" ".join(map(model._describe, faults))))

    @app.exception_handler(HTTPException)
    async def misdirected(request: Request, error: HTTPException) -> Response:
        status = HTTPStatus(error.status_code)
        message = f"{error.detail}: {request.method} {request.scope['path']:.200}. See /docs."
        return _reply(request, status, status.name.lower(), message, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def abandoned(request: Request, error: ClientDisconnect) -> Response:
        return await refused(request, InvalidRequest("The body ended early. Send it again."))

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> Response:
        message = "Dotori has a bug. The server's log has the details: please report them."
        return _reply(request, HTTPStatus.INTERNAL_SERVER_ERROR, "internal_error", message)


def _reply(
    request: Request,
    status: HTTPStatus,
    code: str,
    message: str,
    headers: Mapping[str, str] | None = None,
    problems: list[errors.Problem] | None = None,
) -> Response:
    request.state.error_code = code
    # A message may quote input that is not valid Unicode.
    fault = {"code": code, "message": message.encode(errors="replace").decode()}
    listed = {"problems": problems} if problems else {}
    return JsonReply({"error": fault, **listed}, status, headers)
