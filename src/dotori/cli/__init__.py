"""The command line. Each module of `commands` is the command of that name."""

import atexit
import gc
import logging
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from dotori.cli import commands
from dotori.cli.output import Notices, say, warn
from dotori.model.errors import DotoriError


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"dotori {version('dotori')}")
        raise typer.Exit


def application() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def dotori(
        version: Annotated[
            bool, typer.Option("--version", help="Print the version.", callback=_print_version)
        ] = False,
    ) -> None:
        """Search and recommend, in Korean and English."""

    for module in iter_modules(commands.__path__):
        definition = import_module(f"{commands.__name__}.{module.name}")
        if isinstance(definition.command, typer.Typer):
            app.add_typer(definition.command, name=module.name)
        else:
            settings = getattr(definition, "CONTEXT_SETTINGS", None)
            app.command(module.name, context_settings=settings)(definition.command)
    return app


def main() -> None:
    # Python's last collection would walk all of Numba's objects, for a tenth of a search's time.
    atexit.register(gc.freeze)
    logging.getLogger("dotori").addHandler(Notices())
    try:
        application()(prog_name="dotori")
    except DotoriError as error:
        warn(str(error))
        sys.exit(1)
