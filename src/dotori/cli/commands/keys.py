"""dotori keys: create, list and revoke the keys of a served collection."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

import dotori
from dotori.cli.options import AsJson, Folder, given
from dotori.cli.output import print_json, say
from dotori.model.errors import InvalidRequest

if TYPE_CHECKING:
    from dotori.model.access import Key, NewKey


class Verb(StrEnum):
    CREATE = "create"
    LIST = "list"
    REVOKE = "revoke"
    RESET_ADMIN = "reset-admin"


def _list(help: str) -> Any:
    return typer.Option(help=help, metavar="A,B")


def command(
    verb: Annotated[Verb, typer.Argument(metavar="create|list|revoke|reset-admin")],
    folder: Folder,
    id: Annotated[str | None, typer.Argument(help="Of the key to revoke.")] = None,
    public: Annotated[bool, typer.Option("--public", help="Make it safe in a browser.")] = False,
    actions: Annotated[
        str | None,
        _list("Of search, suggest, recommend, events (the default four), read, write, manage."),
    ] = None,
    filter: Annotated[str | None, typer.Option(help="Show only the documents that pass.")] = None,
    fields: Annotated[str | None, _list("Show only these fields.")] = None,
    name: Annotated[str | None, typer.Option(help="A reminder of what it is for.")] = None,
    as_json: AsJson = False,
) -> None:
    """Create, list or revoke API keys. A running server follows at once."""
    from dotori.server.access import owner

    options = given(public=public or None, actions=actions, filter=filter, fields=fields, name=name)
    if (id is None) == (verb is Verb.REVOKE) or (options and verb is not Verb.CREATE):
        raise InvalidRequest("Only revoke takes an id, and needs one. Only create takes options.")
    reply: dict[str, Any]
    with dotori.open(folder, create=False) as collection:
        if verb is Verb.CREATE:
            new = owner.create_key(collection, **options)
            reply, lines = new.model_dump(), _secrets(new)
        elif verb is Verb.LIST:
            keys = owner.list_keys(collection)
            reply = {"keys": [key.model_dump() for key in keys]}
            lines = [_summary(key) for key in keys] or ["No keys."]
        elif id is not None:
            owner.revoke_key(collection, id)
            reply, lines = {"revoked": id}, [f"Revoked {id}."]
        else:
            secret = owner.reset_admin_key(collection)
            reply, lines = {"key": secret}, [f"Admin key, shown only this once: {secret}"]
    if as_json:
        print_json(reply)
    else:
        say("\n".join(lines))


def _secrets(new: "NewKey") -> list[str]:
    lines = [_summary(new), f"Key, shown only this once: {new.key}"]
    if new.signing_secret:
        lines.append(f"Signing secret, for your backend's user tokens: {new.signing_secret}")
    return lines


def _summary(key: "Key") -> str:
    parts = [key.id, key.name, "public" if key.public else "secret", key.created_at[:10], str(key)]
    return "  ".join(filter(None, parts))
