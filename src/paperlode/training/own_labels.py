"""Training a model on a user's labels, and scoring it on a part of them that it has not seen."""

import logging
import shlex
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from paperlode.errors import UsageError
from paperlode.pipeline.attachments import attach, local_path
from paperlode.training.destination import Destination
from paperlode.training.registry import load_task
from paperlode.training.scoring import Scores
from paperlode.training.settings import ModelSettings, TrainSettings
from paperlode.training.splits import folds, hold_back
from paperlode.training.tasks import Task

logger = logging.getLogger(__name__)


class Outcome(NamedTuple):
    task: str
    location: str
    trained_on: int
    held_back: int
    before: dict[str, Scores]  # by measure; empty when nothing was held back
    after: dict[str, Scores]

    def lines(self) -> list[str]:
        lines = [f"Trained on {self.trained_on:,} rows, and held back {self.held_back:,}."]
        for measure in list(self.before)[:1]:
            old, new = self.before[measure].micro.f1, self.after[measure].micro.f1
            verdict = "" if new > old else " The new model is no better there: more labels may help."
            lines.append(f"F1 on the rows held back ({measure}): {old:.3f} before, {new:.3f} after.{verdict}")
        return [*lines, f"Use it with: --model {shlex.quote(f'{self.task}={self.location}')}"]


def train(settings: TrainSettings) -> Outcome:
    task, destination = load_task(settings.task), Destination(settings.out, settings.task)
    rows = task.read_for_training(local_path(attach("labels", settings.data)))
    base = local_path(attach(settings.task, settings.base.removeprefix(f"{settings.task}="))) if settings.base else None
    learned, held = hold_back(rows, task.documents(rows), settings.hold_back, settings.seed)
    before = task.score(task.judge(held, base))
    with tempfile.TemporaryDirectory(prefix="paperlode-") as scratch:
        _fit(task, learned, base, Path(scratch), settings)
        after = task.score(task.judge(held, Path(scratch)))
        destination.publish(Path(scratch))
    return Outcome(settings.task, destination.location, len(learned), len(held), before, after)


def cross_validate(
    task: Task[Any, Any], file: Path, count: int, base: Path | None, settings: ModelSettings
) -> list[list[Any]]:
    """Each fold's rows, judged by a model that was trained on the other folds."""
    rows, judged = task.read_for_training(file), []
    for number, (learned, held) in enumerate(folds(rows, task.documents(rows), count, settings.seed), 1):
        logger.info("Fold %d of %d", number, count)
        with tempfile.TemporaryDirectory(prefix="paperlode-") as scratch:
            _fit(task, learned, base, Path(scratch), settings)
            judged.append(task.judge(held, Path(scratch)))
    return judged


def _fit(task: Task[Any, Any], rows: list[Any], base: Path | None, out: Path, settings: ModelSettings) -> None:
    if settings.epochs is not None and settings.epochs < 1:
        raise UsageError(f"--epochs {settings.epochs}: give 1 or more.")
    logger.info("Training on %d rows.", len(rows))
    task.fit(rows, base, out, settings)
