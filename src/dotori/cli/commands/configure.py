"""dotori configure: show or change a collection's settings."""

from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

import dotori
from dotori.cli.options import AsJson, Folder, given, option
from dotori.cli.output import print_json, progress_bars, say
from dotori.model.errors import InvalidSettings
from dotori.model.given import as_path


def command(
    folder: Folder,
    changes: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=VALUE]...",
            help="Such as k1=1.5 or weights.brand=3. A value is JSON or text; null resets.",
        ),
    ] = None,
    file: Annotated[Path | None, typer.Option(help="A JSON object of settings.")] = None,
    synonyms: Annotated[
        Path | None, typer.Option(help="A Solr synonyms file, in place of the present synonyms.")
    ] = None,
    id_field: Annotated[str | None, option("Where new rows have their id.", "FIELD")] = None,
    title_field: Annotated[str | None, option("The field of titles.", "FIELD")] = None,
    url_field: Annotated[str | None, option("The field of links.", "FIELD")] = None,
    image_field: Annotated[str | None, option("The field of image links.", "FIELD")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a collection's settings, after making any changes given."""
    from dotori.model.settings import Settings
    from dotori.store.database import exists
    from dotori.store.documents import STORE_FILE
    from dotori.tables.text import open_text

    patch = given(
        id_field=id_field, title_field=title_field, url_field=url_field, image_field=image_field
    )
    if file is not None:
        with open_text(file) as stream:
            patch = _object(stream.read(), str(file)) | patch
    if synonyms is not None:
        with open_text(synonyms) as stream:
            patch["synonyms"] = stream.read()
        if not patch["synonyms"].strip():
            raise InvalidSettings(f"{synonyms} is empty. To remove all synonyms: synonyms=null")
    for change in changes or []:
        _assign(patch, change)
    if not exists(as_path(folder) / STORE_FILE):
        Settings().changed(patch)  # Bad settings must not leave a new, empty collection behind.
    with progress_bars() as bars, dotori.open(folder, create=bool(patch), progress=bars) as opened:
        settings = (opened.configure(patch) if patch else opened.settings).model_dump(mode="json")
    if as_json:
        print_json(settings)
        return
    for name, value in settings.items():
        say(f"{name} = {orjson.dumps(value).decode()}")


def _object(text: str, source: str) -> dict[str, Any]:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InvalidSettings(f"{source} is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InvalidSettings(f'{source} must hold a JSON object, such as {{"k1": 1.5}}.')
    return value


def _assign(patch: dict[str, Any], change: str) -> None:
    from dotori.model.settings import Settings

    if change.lstrip().startswith("{"):
        patch.update(_object(change, "The argument"))
        return
    name, equals, text = change.partition("=")
    if not equals:
        raise InvalidSettings(f'Write "{change}" as NAME=VALUE, such as k1=1.5.')
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        value = text
    *groups, last = _steps(name, Settings)
    for group in groups:
        if not isinstance(patch.get(group), dict):
            patch[group] = {}
        patch = patch[group]
    patch[last] = value


def _steps(name: str, group: Any) -> list[str]:
    """A dot leads into a group of settings. Past those it is part of a field's own name."""
    outer, dot, inner = name.partition(".")
    if not dot or (known := getattr(group, "model_fields", None)) is None:
        return [name]
    return [outer, *_steps(inner, known[outer].annotation if outer in known else None)]
