"""The catalogues and models that a user adds to the built-in ones."""

from dataclasses import dataclass
from pathlib import Path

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
