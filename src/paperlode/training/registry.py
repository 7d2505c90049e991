"""Where each task's evaluation and training recipe live. A module is imported only when it is called for."""

import importlib
import inspect
from pathlib import Path
from typing import Any

from paperlode.errors import UsageError
from paperlode.resources import Resources
from paperlode.training.scoring import Scores

Catalogs = tuple[tuple[str, Path], ...]
PACKAGES = {
    "references": "references",
    "datasets": "mentions",
    "software": "mentions",
    "entities": "entities",
    "sharing": "sharing",
    "sections": "sections",
}


def evaluate(
    task: str, file: Path, model: Path | None = None, predictions: Path | None = None, catalogs: Catalogs = ()
) -> dict[str, Scores]:
    """The scores on a labelled file, by the name of the measure: of a model, or of another system's predictions."""
    function = _module(task, "evaluation").evaluate
    if catalogs and "resources" not in inspect.signature(function).parameters:
        raise UsageError(f"The {task} task is scored without a catalogue. Leave out --catalog.")
    options = {"resources": Resources(catalogs=catalogs)} if catalogs else {}
    scores: dict[str, Scores] = function(task, file, model, predictions, **options)
    return scores


def rebuild(task: str, data: Path, out: Path | None, work: Path) -> Path:
    """Train the shipped model again, into `out` or else in its place. Returns the model's folder."""
    folder: Path = _module(task, "recipe").rebuild(data, out, work / PACKAGES[task])
    return folder


def _module(task: str, name: str) -> Any:
    if task not in PACKAGES:
        raise UsageError(f"There is no task {task!r}. Choose from {', '.join(PACKAGES)}.")
    try:
        return importlib.import_module(f"paperlode.training.{PACKAGES[task]}.{name}")
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("paperlode"):
            raise
        raise UsageError(f"This needs {error.name}. Install it with: pip install 'paperlode[train]'") from error
