"""The command line. Each module of `commands` is the command of that name."""

import logging
import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from dotori.cli import commands
from dotori.cli.output import Notices, warn
from dotori.model.errors import DotoriError


def application() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def dotori() -> None:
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
    logging.getLogger("dotori").addHandler(Notices())
    try:
        application()(prog_name="dotori")
    except DotoriError as error:
        warn(str(error))
        sys.exit(1)
