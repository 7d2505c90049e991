"""Commands whose options come from a settings class."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

import typer

from paperlode.settings import flag_of, with_flat_parameters

S = TypeVar("S")


def _option(field: dataclasses.Field[Any]) -> Any:
    about = field.metadata
    if about["argument"]:
        return typer.Argument(help=about["help"], metavar=about["metavar"], show_default=False)
    return typer.Option(flag_of(field), help=about["help"], metavar=about["metavar"], show_default=bool(field.default))


def options_of(settings: type[S]) -> Callable[[Callable[[S], None]], Callable[..., None]]:
    """Decorate a command that takes one settings object."""
    return lambda command: with_flat_parameters(command, settings, _option)
