"""Progress of a fan-out: a bar on the terminal, and an artifact in the Prefect UI."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from prefect.artifacts import create_progress_artifact, update_progress_artifact
from prefect.context import FlowRunContext
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

T = TypeVar("T")


def tracked(outcomes: Iterable[T], total: int, description: str) -> Iterator[T]:
    if not total:
        return
    key = re.sub(r"[^a-z0-9]+", "-", description.lower()).strip("-")
    artifact: Any = create_progress_artifact(0, key, description) if FlowRunContext.get() else None
    columns = TextColumn(description, markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(
        *columns, TimeElapsedColumn(), TimeRemainingColumn(), console=Console(stderr=True), refresh_per_second=2
    ) as bar:
        line = bar.add_task(description, total=total)
        for done, outcome in enumerate(outcomes, 1):
            bar.advance(line)
            if artifact:
                update_progress_artifact(artifact, 100 * done / total)
            yield outcome
