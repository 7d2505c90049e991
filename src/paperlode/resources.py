"""The catalogues and models that a user adds to the built-in ones."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from paperlode.errors import UsageError

CATALOG_KINDS = ("datasets", "software", "repositories")
MODEL_TASKS = ("datasets", "software", "references", "sharing")


@dataclass(frozen=True)
class Resources:
    """Local paths, in the user's order. Hashable, so that what is loaded from them can be cached."""

    catalogs: tuple[tuple[str, Path], ...] = ()
    models: tuple[tuple[str, Path], ...] = ()

    def catalog_files(self, kind: str) -> tuple[Path, ...]:
        return tuple(path for name, path in self.catalogs if name == kind)

    def model_folder(self, task: str) -> Path | None:
        """The user's model for the task, or None for the shipped one."""
        return dict(self.models).get(task)


def split_option(option: str, value: str, names: Collection[str], default: str | None = None) -> tuple[str, str]:
    """The two halves of NAME=LOCATION. A location may hold an equals sign of its own."""
    name, equals, location = value.partition("=")
    if equals and location and name.strip().lower() in names:
        return name.strip().lower(), location
    if default and (not equals or not name.isalpha() or Path(value).exists()):
        return default, value
    raise UsageError(f"{option} {value}: write NAME=PATH, where NAME is one of {', '.join(names)}.")


def catalog_option(value: str) -> tuple[str, str]:
    return split_option("--catalog", value, CATALOG_KINDS, default="datasets")


def model_option(value: str) -> tuple[str, str]:
    return split_option("--model", value, MODEL_TASKS)
