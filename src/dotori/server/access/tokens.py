"""User tokens: JSON Web Tokens that an application's backend signs for one of its users."""

import time
from collections.abc import Callable
from typing import Annotated

import jwt
from pydantic import Field, field_validator

from dotori.model.access import Key
from dotori.model.options import Options
from dotori.model.reranking import Id
from dotori.model.settings import FieldName
from dotori.model.values import SECONDS_PER_DAY
from dotori.server.errors import ExpiredToken, Unauthorized

MAX_LIFETIME_DAYS = 366


class InvalidClaims(Unauthorized):
    def __str__(self) -> str:
        return f"The token's claims are wrong. {super().__str__()}"


class Claims(Options):
    """An unknown claim is refused, since a misspelt `filter` would otherwise show everything."""

    error = InvalidClaims

    iss: str
    """The id of the public key whose rights it narrows."""
    sub: Id
    """The user's id."""
    exp: float
    filter: Annotated[str, Field(pattern=r"\S")] | None = None
    fields: tuple[FieldName, ...] | None = None
    iat: float | None = None
    nbf: float | None = None
    jti: str | None = None

    @field_validator("exp")
    @classmethod
    def _ever_comes(cls, expiry: float) -> float:
        if expiry > time.time() + MAX_LIFETIME_DAYS * SECONDS_PER_DAY:
            raise ValueError(f"it is over {MAX_LIFETIME_DAYS} days away. Give it in Unix seconds")
        return expiry


def is_token(credential: str) -> bool:
    return credential.count(".") == 2


def verify(token: str, signer: Callable[[str], tuple[Key, str] | None]) -> tuple[Key, Claims]:
    try:
        issuer = jwt.decode(token, options={"verify_signature": False}).get("iss")
        if not (isinstance(issuer, str) and issuer.isascii() and (found := signer(issuer))):
            raise Unauthorized(
                'The token\'s "iss" is not the id of a public key of this collection.'
            )
        key, secret = found
        # A backend's clock may be ahead of ours, and its user ids may be numbers.
        claims = jwt.decode(token, secret, ["HS256"], {"verify_iat": False, "verify_sub": False})
    except jwt.ExpiredSignatureError:
        raise ExpiredToken("The token has expired. Get a new one from the application.") from None
    except jwt.InvalidTokenError as error:
        advice = "Sign it by HS256 with the key's signing secret"
        raise Unauthorized(f"The token is not valid ({error}). {advice}.") from None
    return key, Claims.of(claims)
