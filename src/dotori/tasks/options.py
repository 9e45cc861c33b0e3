"""A checked request's options, in the form in which they are stored."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson
from pydantic import SecretStr

from dotori.model.errors import InvalidRequest
from dotori.model.options import Options


def refuse_path(name: str, value: Any, command: str) -> None:
    """A model is named by text, which its request makes absolute if it is a folder."""
    is_model = name in ("model", "reranker") and isinstance(value, str)
    if isinstance(value, Path) or (is_model and Path(value).is_absolute()):
        raise InvalidRequest(
            f'"{name}" names a path on the server, which only its operator may do, with {command}.'
        )


def stored(
    request: Options, local: bool, secret: Callable[[SecretStr], str] = str
) -> dict[str, Any]:
    """The options that were given, as JSON values. Secrets are masked unless `secret` says how."""

    def as_json(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: as_json(name, inner) for key, inner in value.items()}
        if isinstance(value, list | tuple | set | frozenset):
            return [as_json(name, item) for item in value]
        if not local:
            refuse_path(name, value, "dotori tasks. To load a file, upload it")
        if isinstance(value, Path):
            # The task runs in another process, which has another working folder.
            return str(value.expanduser().absolute())
        return secret(value) if isinstance(value, SecretStr) else value

    given = request.model_dump(exclude_unset=True)
    options = {name: as_json(name, value) for name, value in given.items()}
    try:
        return dict(orjson.loads(orjson.dumps(options)))
    except orjson.JSONEncodeError as error:
        raise InvalidRequest(f"The options cannot be stored as JSON ({error}).") from None
