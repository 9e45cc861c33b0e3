"""A caller who has been let in, and the collection as that caller may use it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

from pydantic import Field
from starlette.requests import HTTPConnection

from dotori.collection import Collection
from dotori.collection.view import View
from dotori.model.access import VIEW_HEADER, Grant
from dotori.model.errors import LimitExceeded
from dotori.model.options import Options
from dotori.model.requests import SearchRequest
from dotori.server.access.tokens import Claims
from dotori.server.access.visitors import is_bot, visitor_of
from dotori.server.bodies import parse_json
from dotori.server.errors import Forbidden
from dotori.server.state import Served, Worker
from dotori.server.writer import Write

Outcome = TypeVar("Outcome")
Arguments = ParamSpec("Arguments")

PUBLIC_LIMITS = {"limit": 250, "offset": 10_000, "facet_limit": 1_000}
PUBLIC_LENGTHS = {"query": 2_000, "filter": 10_000}


@dataclass(frozen=True)
class Caller:
    worker: Worker
    served: Served
    connection: HTTPConnection
    grant: Grant | None
    """None for the admin."""
    claims: Claims | None = None

    @property
    def name(self) -> str:
        return self.served.name

    @property
    def is_public(self) -> bool:
        return self.grant is not None and self.grant.is_public

    @property
    def user(self) -> str | None:
        """The user that a signed token vouches for."""
        return self.claims.sub if self.claims else None

    @property
    def collection(self) -> Collection:
        """All of it, whatever the caller's scope. Public actions read `view` instead."""
        return self.served.collection

    @property
    def view(self) -> View:
        view = self.collection.view()
        for scope in (self.grant, self.claims, *self._asked_scopes()):
            if scope and (scope.filter is not None or scope.fields is not None):
                view = view.view(filter=scope.filter, fields=scope.fields)
        return view

    def acting_for(self, user: str | int | None) -> str | None:
        """Whose request this is. Only a secret key is believed when it names a user."""
        named = None if user is None else str(user)
        if not self.is_public:
            return named
        if named not in (None, self.user):
            raise Forbidden(
                "Only a secret key may name a user. In a browser, send a token that your backend "
                "has signed for that user."
            )
        return self.user

    def arguments(self, request: Options) -> dict[str, Any]:
        """A typed request as the library's keyword arguments, held to what this caller may ask."""
        given = {name: getattr(request, name) for name in request.model_fields_set}
        if "user" in type(request).model_fields:
            given["user"] = self.acting_for(given.get("user"))
        if self.is_public:
            _check_public_limits(given)
        if self.is_public and isinstance(request, SearchRequest):
            # A name of the caller's own choosing would let one person count as many.
            given["visitor"] = visitor_of(self.connection, self.worker.deployment.salt)
            given["log"] = request.log and not is_bot(self.connection)
        return given

    async def write(
        self,
        change: Callable[Concatenate[Collection, Arguments], Outcome],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Outcome:
        """Have the writer call `change(collection, ...)`. It must be an importable function."""
        outcome: Outcome = await self.worker.writer.run(
            Write(self.name, change, arguments, options)
        )
        return outcome

    def _asked_scopes(self) -> list["_Scope"]:
        if (asked := self.connection.headers.get(VIEW_HEADER)) is None:
            return []
        # A view's filter may read any field, which would reveal those hidden from this caller.
        if self.is_public or (self.grant and self.grant.fields is not None):
            raise Forbidden("Only a secret key that sees every field may make a view.")
        return _View.of({VIEW_HEADER: parse_json(asked, VIEW_HEADER)}).scopes


class _Scope(Options):
    filter: str | None = None
    fields: list[str] | None = None


class _View(Options):
    scopes: Annotated[list[_Scope], Field(alias=VIEW_HEADER, max_length=32)]


def _check_public_limits(given: dict[str, Any]) -> None:
    if given.get("simulated_at"):
        raise Forbidden("Only a secret key may send simulated searches.")
    for name, most in PUBLIC_LIMITS.items():
        if (given.get(name) or 0) > most:
            raise LimitExceeded(f"Without a secret key, {name} may be {most:,} at most.")
    for name, most in PUBLIC_LENGTHS.items():
        if len(given.get(name) or "") > most:
            raise LimitExceeded(f"Without a secret key, a {name} may have {most:,} characters.")
    if len(given.get("ids", ())) > (most := PUBLIC_LIMITS["limit"]):
        raise LimitExceeded(f"Without a secret key, ask about {most} ids at most at once.")
