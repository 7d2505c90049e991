"""What training and evaluation need of a task that users can teach: its rows, its models and its measures."""

import dataclasses
from collections.abc import Collection, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from paperlode.errors import UsageError
from paperlode.settings import flag_of
from paperlode.training.scoring import Scores
from paperlode.training.settings import ModelSettings

Row = TypeVar("Row")
Judged = TypeVar("Judged")  # a row's labels beside what was predicted


class Task(Protocol[Row, Judged]):
    def read(self, path: Path) -> list[Row]:
        """The rows, to score on."""

    def read_for_training(self, path: Path) -> list[Row]:
        """The rows that are fit to learn from."""

    def documents(self, rows: Sequence[Row]) -> list[Hashable]:
        """For each row, what it must not be split from."""

    def fit(self, rows: Sequence[Row], base: Path | None, out: Path, settings: ModelSettings) -> None:
        """Write a model folder. Here and below, None stands for the shipped model."""

    def judge(self, rows: Sequence[Row], model: Path | None) -> list[Judged]: ...

    def judge_file(self, file: Path, model: Path | None, predictions: Path | None) -> list[Judged]: ...

    def score(self, judged: Sequence[Judged]) -> dict[str, Scores]:
        """The scores by the name of the measure, the chief one first."""

    def errors(self, judged: Sequence[Judged]) -> Iterator[dict[str, Any]]: ...

    def ratings(self, files: Sequence[Path]) -> list[tuple[str | None, ...]]:
        """For each item that all the files have, each file's label."""


def refuse_options(settings: ModelSettings, allowed: Collection[str], purpose: str) -> None:
    """An option that would be ignored is a wrong call."""
    for field in dataclasses.fields(ModelSettings):
        if field.name not in (*allowed, "seed") and getattr(settings, field.name) != field.default:
            raise UsageError(f"{flag_of(field)} does nothing in {purpose}. Leave it out.")
