"""dotori keys: create, list and revoke the keys of a served collection."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

import dotori
from dotori.cli.options import AsJson, Folder, ViewFields, ViewFilter, given, listed, option
from dotori.cli.output import print_json, say

if TYPE_CHECKING:
    from dotori.model.access import Key, NewKey


command = typer.Typer(
    no_args_is_help=True, help="Create, list or revoke API keys. A running server follows at once."
)


@command.command()
def create(
    folder: Folder,
    public: Annotated[bool, typer.Option("--public", help="Make it safe in a browser.")] = False,
    actions: Annotated[
        list[str] | None,
        option("Of search, suggest, recommend, events (if unset), read, write, manage.", "A,B"),
    ] = None,
    filter: ViewFilter = None,
    fields: ViewFields = None,
    name: Annotated[str | None, option("A reminder of what it is for.")] = None,
    as_json: AsJson = False,
) -> None:
    """Create a key, and show it once."""
    from dotori.server.access.owner import create_key

    options = given(actions=listed(actions), filter=filter, fields=listed(fields), name=name)
    with dotori.open(folder, create=False) as collection:
        new = create_key(collection, public=public, **options)
    _reply(new.model_dump(), _secrets(new), as_json)


@command.command("list")
def list_all(folder: Folder, as_json: AsJson = False) -> None:
    """List the keys, without their secrets."""
    from dotori.server.access.owner import list_keys

    with dotori.open(folder, create=False) as collection:
        keys = list_keys(collection)
    lines = [_summary(key) for key in keys] or ["No keys."]
    _reply({"keys": [key.model_dump() for key in keys]}, lines, as_json)


@command.command()
def revoke(
    folder: Folder,
    id: Annotated[str, typer.Argument(metavar="ID", help="As dotori keys list shows it.")],
    as_json: AsJson = False,
) -> None:
    """Revoke a key, and the user tokens that were signed for it."""
    from dotori.server.access.owner import revoke_key

    with dotori.open(folder, create=False) as collection:
        revoke_key(collection, id)
    _reply({"revoked": id}, [f"Revoked {id}."], as_json)


@command.command()
def reset_admin(folder: Folder, as_json: AsJson = False) -> None:
    """Replace a lost admin key."""
    from dotori.server.access.owner import reset_admin_key

    with dotori.open(folder, create=False) as collection:
        secret = reset_admin_key(collection)
    _reply({"key": secret}, [f"Admin key, shown only this once: {secret}"], as_json)


def _reply(reply: dict[str, Any], lines: list[str], as_json: bool) -> None:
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
