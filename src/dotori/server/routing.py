"""The router that every module of `routes` uses. It guards a route before the body is read."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import cached_property
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.datastructures import Headers

from dotori.server.access.guards import Guard
from dotori.server.bodies import MAX_JSON_MB, MAX_PUBLIC_MB, read_json
from dotori.server.errors import ErrorReply
from dotori.server.replies import JsonReply

COLLECTION = "/collections/{name}"


class _AnyText(PathConvertor):
    """The id of a document or a user may be a URL, or hold a line break."""

    regex = "(?s:.+)"


register_url_convertor("text", _AnyText())


def new_router(tag: str, prefix: str = COLLECTION) -> APIRouter:
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        route_class=GuardedRoute,
        default_response_class=JsonReply,
        responses={"4XX": {"model": ErrorReply, "description": "A refusal, with its reason."}},
        generate_unique_id_function=lambda route: route.name,
    )


class GuardedRoute(APIRoute):
    @cached_property
    def guard(self) -> Guard:
        for dependency in self.dependant.dependencies:
            if isinstance(dependency.call, Guard):
                return dependency.call
        raise TypeError(f"{self.path} must declare who may call it. See server/access/guards.py.")

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle: Callable[[Request], Awaitable[Response]] = super().get_route_handler()
        guard, takes_json = self.guard, self.body_field is not None

        async def guarded(request: Request) -> Response:
            guard.check(request)
            if not takes_json:
                return await handle(request)
            return await handle(_Parsed(request, await checked_body(request)))

        return guarded


async def checked_body(request: Request) -> Any:
    """The JSON of a request that has passed its guard, within its caller's limit."""
    caller = getattr(request.state, "caller", None)
    max_mb = MAX_JSON_MB if caller and not caller.is_public else MAX_PUBLIC_MB
    return await read_json(request, max_mb)


class _Parsed(Request):
    """Gives FastAPI a body that has been checked. Its own parser lets NaN and surrogates in."""

    def __init__(self, request: Request, value: Any) -> None:
        super().__init__(request.scope, request.receive)
        self._headers = Headers({**request.headers, "content-type": "application/json"})
        self._body, self._json = b"parsed", value
