"""Answer the busiest routes without FastAPI's layers, which cost half as much as a search."""

from collections.abc import Iterable
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.types import Receive, Scope, Send

from dotori.model.options import Options
from dotori.server.routing import GuardedRoute, checked_body


class Shortcut:
    """For routes that take a caller, and then either a typed body or the request itself.

    Their guards, limits and error handlers are the ones that FastAPI would have used.
    """

    def __init__(self, api: FastAPI, routes: Iterable[Any], collections: Iterable[str]) -> None:
        self._api = api
        self._routes: dict[tuple[str, str], tuple[GuardedRoute, str]] = {
            (method, route.path.replace("{name}", name)): (route, name)
            for route in routes
            for method in route.methods
            for name in collections
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = scope["type"] == "http" and self._routes.get((scope["method"], scope["path"]))
        if not found:
            return await self._api(scope, receive, send)
        route, name = found
        scope["route"], scope["path_params"] = route, {"name": name}
        request = Request(scope, receive)
        try:
            reply = await _answer(route, request)
        except Exception as error:
            handlers: Any = self._api.exception_handlers
            kind = next(kind for kind in type(error).__mro__ if kind in handlers)
            await (await handlers[kind](request, error))(scope, receive, send)
            if kind is Exception:
                raise  # So that it is logged.
        else:
            await reply(scope, receive, send)


async def _answer(route: GuardedRoute, request: Request) -> Response:
    route.guard.check(request)
    asked: Options | Request = request
    if route.body_field:
        model: Any = route.body_field.field_info.annotation
        asked = model.of(await checked_body(request))
    reply: Response = await route.endpoint(request.state.caller, asked)
    return reply
