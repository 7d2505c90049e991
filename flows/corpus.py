"""Flows that make labelled corpora."""

import dataclasses
import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import msgspec
from prefect import Task
from prefect.artifacts import create_markdown_artifact

from paperlode.corpus.dmdd import jobs as dmdd_jobs
from paperlode.corpus.dmdd.statistics import Tally
from paperlode.corpus.folder import CorpusFolder
from paperlode.corpus.settings import DmddSettings, GiantSettings
from paperlode.errors import PaperlodeError
from paperlode.flows.cluster import Cluster
from paperlode.flows.definition import settings_flow
from paperlode.flows.progress import tracked
from paperlode.settings import ClusterSettings
from paperlode.tasks.corpus import label_shard_task, render_part_task, write_shard_task
from paperlode.training.extra import needs_train_extra

R = TypeVar("R")


@settings_flow(GiantSettings, "corpus-giant")
def giant(settings: GiantSettings) -> dict[str, Any]:
    """Print bibliographic records in many citation styles, as labelled reference strings."""
    with needs_train_extra():
        from paperlode.corpus.giant import jobs as giant_jobs
    folder = CorpusFolder(settings.out)
    with Cluster(settings) as cluster:
        jobs = giant_jobs.plan(dataclasses.replace(settings, out=folder.location), folder)
        parts = [part for _, part in _results(cluster, render_part_task, jobs, "Rendering")]
    return _finish(folder, giant_jobs.summarise(parts), settings)


@settings_flow(DmddSettings, "corpus-dmdd")
def dmdd(settings: DmddSettings) -> dict[str, Any]:
    """Label the dataset mentions in papers by distant supervision, and cut them into training sequences."""
    folder, tally = CorpusFolder(settings.out), Tally()
    with Cluster(settings) as cluster:
        jobs = dmdd_jobs.plan(dataclasses.replace(settings, out=folder.location), folder)
        parts = {}
        for key, labelled in _results(cluster, label_shard_task, jobs, "Labelling"):
            parts[key] = labelled.parts
            tally += labelled.tally
        if not tally.mentions:
            raise PaperlodeError(f"No paper names a dataset: {dict(tally.papers)}. Check --catalog and --labels.")
        zero_shot = dmdd_jobs.choose_zero_shot(tally, settings)
        jobs = {
            key: msgspec.structs.replace(job, parts=parts[key], zero_shot=frozenset(zero_shot))
            for key, job in jobs.items()
            if parts[key]
        }
        for _, written in _results(cluster, write_shard_task, jobs, "Writing"):
            tally += written
    return _finish(folder, tally.summary() | {"zero_shot_entities": zero_shot}, settings)


def _results(cluster: Cluster, task: Task[..., R], jobs: Mapping[str, Any], activity: str) -> Iterator[tuple[str, R]]:
    """A corpus with a part missing is of no use, so the first failure ends the flow."""
    for label, outcome in tracked(cluster.map(task, jobs), len(jobs), activity):
        if isinstance(outcome, Exception):
            raise PaperlodeError(f"{activity} {label} failed: {outcome}") from outcome
        yield label, outcome


def _finish(folder: CorpusFolder, summary: dict[str, Any], settings: ClusterSettings) -> dict[str, Any]:
    about_the_run = {*ClusterSettings.__dataclass_fields__, "out", "overwrite"}
    chosen = {name: value for name, value in dataclasses.asdict(settings).items() if name not in about_the_run}
    folder.finish(summary | {"settings": chosen})
    create_markdown_artifact(f"```json\n{json.dumps(summary, indent=2)}\n```", key="corpus-summary")
    return summary
