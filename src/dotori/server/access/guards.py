"""The dependencies by which each route declares who may call it."""

from hmac import compare_digest
from typing import Annotated, Any, Literal, NamedTuple

from fastapi import Depends, Path, Request
from fastapi.security import HTTPBearer

from dotori.model.access import Action, Grant
from dotori.model.errors import NotFound, did_you_mean
from dotori.server.access.caller import Caller
from dotori.server.access.hosts import check_host
from dotori.server.access.rates import network_of
from dotori.server.access.tokens import Claims, is_token, verify
from dotori.server.errors import Forbidden, Unauthorized
from dotori.server.state import Worker, worker_of
from dotori.store.keys import digest_of

Need = Action | Literal["admin", "any key", "nothing"]

_HOW = 'Send a key in the header "Authorization: Bearer KEY".'


class Identity(NamedTuple):
    """The admin has neither a home nor a grant."""

    home: str | None = None
    grant: Grant | None = None
    claims: Claims | None = None

    @property
    def label(self) -> str | None:
        """How the log names the key."""
        return getattr(self.grant, "id", None) if self.grant else "admin"

    def may_read(self, collection: str) -> bool:
        return not self.grant or (self.home == collection and "read" in self.grant.actions)


class Guard:
    """A route's `check` runs before its body is read."""

    need: Need = "nothing"

    def check(self, request: Request) -> None:
        """Raise an error, or leave in `request.state` what the route is to be given."""

    async def __call__(self) -> None:
        return None


class ServerGuard(HTTPBearer, Guard):
    def __init__(self, need: Need) -> None:
        super().__init__(scheme_name="key", description="A key, or a user token.")
        self.need = need

    def check(self, request: Request) -> None:
        request.state.identity = identity = _limited_identity(request)
        if identity.grant and self.need == "admin":
            raise Forbidden("Only the admin key may do this.")

    async def __call__(self, request: Request) -> Identity:  # type: ignore[override]
        identity: Identity = request.state.identity
        return identity


class CollectionGuard(ServerGuard):
    def check(self, request: Request) -> None:
        super().check(request)
        worker, name = worker_of(request), request.path_params["name"]
        home, grant, claims = request.state.identity
        # Only the admin learns which collections exist.
        if grant and home != name:
            raise Forbidden(f'This key belongs to the collection "{home}".')
        if name not in worker.served:
            hint = did_you_mean(name, worker.served) or " GET /collections lists those that are."
            raise NotFound(f'No collection "{name:.100}" is served here.{hint}')
        if grant and self.need not in grant.actions:
            if "authorization" not in request.headers:
                raise Unauthorized(f"This needs a key. {_HOW}")
            raise Forbidden(
                f'This needs the action "{self.need}", and the key has: {", ".join(grant.actions)}.'
            )
        request.state.caller = Caller(worker, worker.served[name], request, grant, claims)

    async def __call__(  # type: ignore[override]
        self, request: Request, name: Annotated[str, Path(description="The collection's name.")]
    ) -> Caller:
        caller: Caller = request.state.caller
        return caller


def may(need: Action | Literal["admin"]) -> Any:
    """For a route under /collections/{name}: `caller: Annotated[Caller, may("search")]`."""
    return Depends(CollectionGuard(need))


Reader = Annotated[Caller, may("read")]
Writer = Annotated[Caller, may("write")]
Manager = Annotated[Caller, may("manage")]
Admin = Annotated[Caller, may("admin")]

ANYONE = Depends(Guard())
ANY_KEY = Depends(ServerGuard("any key"))
ADMIN = Depends(ServerGuard("admin"))


def _limited_identity(request: Request) -> Identity:
    """Identify the caller. All but those with a secret key count against the rate limit."""
    worker = worker_of(request)
    address = network_of(request.client.host if request.client else "")
    try:
        identity = _identity(worker, request)
    except Unauthorized:
        worker.deployment.rates.admit(f"stranger {address}")
        raise
    if identity.grant and identity.grant.is_public:
        claims = identity.claims
        worker.deployment.rates.admit(f"user {claims.iss} {claims.sub}" if claims else address)
    return identity


def _identity(worker: Worker, request: Request) -> Identity:
    target = worker.served.get(request.path_params.get("name", ""))
    if (header := request.headers.get("authorization")) is None:
        check_host(request)
        if target and (publication := target.keys.publication()):
            return Identity(target.name, publication)
        raise Unauthorized(f"This needs a key. {_HOW}")
    scheme, _, credential = header.partition(" ")
    if scheme.lower() != "bearer" or not (credential := credential.strip()):
        raise Unauthorized(_HOW)
    digest = digest_of(credential)
    if compare_digest(digest, worker.admin_digest() or ""):
        return Identity()
    if target and is_token(credential):
        return Identity(target.name, *verify(credential, target.keys.signer))
    for served in [target, *worker.served.values()]:
        if served and (key := served.keys.find(digest)):
            return Identity(served.name, key)
    raise Unauthorized("The key is wrong, or has been revoked. Ask the operator for another.")
