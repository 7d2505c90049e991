"""Where each task's evaluation and training live. A module is imported only when it is called for."""

import importlib
from pathlib import Path
from typing import Any

from paperlode.errors import UsageError
from paperlode.resources import MODEL_TASKS, Resources
from paperlode.training.extra import needs_train_extra
from paperlode.training.scoring import Scores
from paperlode.training.tasks import Task

Catalogs = tuple[tuple[str, Path], ...]
PACKAGES = {
    "references": "references",
    "datasets": "mentions",
    "software": "mentions",
    "entities": "entities",
    "sharing": "sharing",
    "sections": "sections",
}
SPAN_TASKS = ("references", "datasets", "software")
_WITHOUT_CATALOGS = ("references", "sections")


def load_task(name: str, catalogs: Catalogs = (), **measures: Any) -> Task[Any, Any]:
    """One of the tasks that users can teach. `measures` are the options of a `SpanTask`."""
    if name not in MODEL_TASKS:
        raise UsageError(f"There is no task {name!r} to train or compare. Choose from {', '.join(MODEL_TASKS)}.")
    task: Task[Any, Any] = _module(name, "task").TASK(name, _resources(name, catalogs), **measures)
    return task


def evaluate(
    task: str, file: Path, model: Path | None = None, predictions: Path | None = None, catalogs: Catalogs = ()
) -> dict[str, Scores]:
    """The scores on a labelled file, by the name of the measure: of a model, or of another system's predictions."""
    if task in MODEL_TASKS:
        loaded = load_task(task, catalogs)
        return loaded.score(loaded.judge_file(file, model, predictions))
    options = {"resources": _resources(task, catalogs)} if catalogs else {}
    scores: dict[str, Scores] = _module(task, "evaluation").evaluate(task, file, model, predictions, **options)
    return scores


def rebuild(task: str, data: Path, out: Path | None, work: Path) -> Path:
    """Train the shipped model again, into `out` or else in its place. Returns the model's folder."""
    folder: Path = _module(task, "recipe").rebuild(data, out, work / PACKAGES[task])
    return folder


def _resources(task: str, catalogs: Catalogs) -> Resources:
    if catalogs and task in _WITHOUT_CATALOGS:
        raise UsageError(f"The {task} task is scored without a catalogue. Leave out --catalog.")
    return Resources(catalogs)


def _module(task: str, name: str) -> Any:
    if task not in PACKAGES:
        raise UsageError(f"There is no task {task!r}. Choose from {', '.join(PACKAGES)}.")
    with needs_train_extra():
        return importlib.import_module(f"paperlode.training.{PACKAGES[task]}.{name}")
