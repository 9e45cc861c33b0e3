import logging
import subprocess
import sys

import pytest
from hypothesis import settings

import dotori
from dotori.cli import main

pytest_plugins = ["tests.cluster.fixtures", "tests.native.bounds"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARING = ("client", "learn/search", "pages", "recommenders", "server")
"""Folders whose tests share a server or a trained model, which each process would make again."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs a whole file, or a whole such folder."""
    for item in items:
        file = item.nodeid.partition("::")[0]
        folders = (name for name in SHARING if file.startswith(f"tests/{name}/"))
        item.add_marker(pytest.mark.xdist_group(next(folders, file)))


@pytest.fixture
def collection(tmp_path):
    with dotori.open(tmp_path / "collection") as opened:
        yield opened


@pytest.fixture
def cli(tmp_path):
    """Run the real command line in the test's folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "dotori", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options
        )

    return run


@pytest.fixture
def quick_cli(tmp_path, monkeypatch, capsys):
    """The same as `cli`, in this process, which spares each call the imports."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("dotori"), "handlers", [])

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["dotori", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return subprocess.CompletedProcess(sys.argv, ended.value.code, *capsys.readouterr())

    return run


def pytest_make_parametrize_id(val, argname):
    """Workers must agree on the tests' names, and compressed bytes hold the time of day."""
    return argname if isinstance(val, bytes) else None
