"""The command line. Command modules import what they need inside the command, so that `--help` is quick."""

import importlib
import pkgutil
import sys

import typer

from paperlode.errors import PaperlodeError

app = typer.Typer(
    help="Mine scientific papers for the datasets, software and works that they use, and the data that they share.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

for module in pkgutil.iter_modules(__path__, "paperlode.cli."):
    if commands := getattr(importlib.import_module(module.name), "commands", None):
        app.add_typer(commands)


def main() -> None:
    try:
        app()
    except PaperlodeError as error:
        print(f"paperlode: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
