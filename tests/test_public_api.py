import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.main import get_command

import dotori
from dotori.cli import application


def modules_after(code):
    command = [sys.executable, "-c", f"import sys\n{code}\nprint(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_every_public_name_loads_and_is_documented():
    assert {"Collection", "DotoriError", "Graph", "open"} <= set(dotori.__all__)
    assert dir(dotori) == sorted(dotori.__all__)
    assert [name for name in dotori.__all__ if not getattr(dotori, name).__doc__] == []


def test_other_names_are_not_there():
    with pytest.raises(AttributeError):
        dotori.DocumentStore  # noqa: B018


def test_the_command_line_starts_without_heavy_libraries():
    loaded = modules_after("import dotori.cli; dotori.cli.application()")
    assert loaded & {"numpy", "numba", "pydantic", "fastapi", "aiohttp"} == set()


def test_a_keyword_search_loads_no_model(collection):
    collection.add([{"id": "a", "text": "acorn"}])
    loaded = modules_after(
        f"import dotori; dotori.open({str(collection.folder)!r}).search('acorn')"
    )
    assert loaded & {"onnxruntime", "faiss", "lightgbm", "implicit", "mecab_ko"} == set()


def test_the_command_tells_its_version(quick_cli):
    assert quick_cli("--version").stdout == f"dotori {version('dotori')}\n"


def test_every_command_that_replies_can_do_so_in_json():
    def without_json(group):
        for name, command in group.commands.items():
            if hasattr(command, "commands"):
                yield from without_json(command)
            elif not any("--json" in option.opts for option in command.params):
                yield name

    assert sorted(without_json(get_command(application()))) == ["demo", "mcp", "serve"]
