"""Telling the user how to get the libraries that only training needs."""

from collections.abc import Iterator
from contextlib import contextmanager

from paperlode.errors import UsageError


@contextmanager
def needs_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("paperlode"):
            raise
        remedy = 'In your clone of Paperlode, install it with: pip install ".[train]"'
        raise UsageError(f"This needs {error.name}, which the `train` extra brings. {remedy}") from error
