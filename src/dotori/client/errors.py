"""The server's refusals, as the errors that the library would have raised."""

from collections.abc import Iterator

import httpx2
import orjson

from dotori.model.errors import DotoriError, Problem, RejectedDocuments
from dotori.model.events import InvalidEvent, RejectedEvents


def refusal_in(reply: httpx2.Response) -> DotoriError:
    try:
        body = orjson.loads(reply.read())
        code, message = body["error"]["code"], body["error"]["message"]
    except (orjson.JSONDecodeError, LookupError, TypeError):
        status = f"{reply.status_code} {reply.reason_phrase}"
        target = reply.headers.get("location")
        advice = f"It points to {target}" if target else "Check the URL, and any proxy before it"
        return error_of("unavailable", f"{reply.url} answered {status}, not as Dotori. {advice}.")
    if problems := [Problem(**problem) for problem in body.get("problems", ())]:
        return (RejectedEvents if code == InvalidEvent.code else RejectedDocuments)(problems, 0)
    return error_of(code, message)


def error_of(code: str, message: str) -> DotoriError:
    """A code that only a server gives, such as `forbidden`, needs no class of its own."""
    if code == InvalidEvent.code:
        return InvalidEvent(message.removesuffix("."))
    error = next((kind for kind in _kinds(DotoriError) if kind.code == code), DotoriError)(message)
    error.code = code
    return error


def _kinds(root: type[DotoriError]) -> Iterator[type[DotoriError]]:
    """Each before its subclasses, which may share its code."""
    yield root
    for kind in root.__subclasses__():
        if kind.__module__.startswith("dotori.model."):
            yield from _kinds(kind)
