"""Carrying out the plan for one release: extract, route, publish, check."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from prefect import Task

from paperlode.errors import PaperlodeError
from paperlode.extractors import tables_of
from paperlode.flows.cluster import Cluster
from paperlode.flows.progress import tracked
from paperlode.lake.manifests import Carry, Failure, ReleaseRecord
from paperlode.lake.release import Release
from paperlode.pipeline import routing
from paperlode.pipeline.checks import conclude
from paperlode.pipeline.outcome import Outcome, retry_command
from paperlode.pipeline.ownership import Ownership, group_size, in_groups
from paperlode.pipeline.plan import Plan
from paperlode.pipeline.publishing import Publication, PublishJob
from paperlode.pipeline.reuse import list_known_papers
from paperlode.pipeline.shard_rows import StageJob
from paperlode.pipeline.target import Target
from paperlode.settings import ExtractionSettings
from paperlode.tasks import extraction as tasks

R = TypeVar("R")
logger = logging.getLogger(__name__)


class ReleaseRun:
    def __init__(self, plan: Plan, claim: str, settings: ExtractionSettings, cluster: Cluster) -> None:
        self._plan, self._settings, self._cluster = plan, settings, cluster
        self._release, self._shards = plan.release, plan.record.shards
        self._target = Target(plan.release.store.location, plan.release.name, claim)
        self._recipe = plan.recipe
        self._staged = {step.shard.key for step in plan.steps if step.is_staged}
        self._causes: dict[str, str] = {}  # of each shard that failed
        self._outcome = Outcome(
            plan.record, len(plan.current), [shard.location for shard in plan.absent], settings.prune
        )
        names = Counter(shard.name for shard in self._shards.values())
        self._labels = {key: shard.name if names[shard.name] == 1 else key for key, shard in self._shards.items()}

    def run(self) -> Outcome:
        plan, record = self._plan, self._plan.record
        is_pruning = self._settings.prune and bool(plan.absent)
        if plan.steps or is_pruning or record.state in ("running", "incomplete"):
            # Until they are gone, the shards to prune stay on record.
            everything = {shard.key: shard for shard in plan.absent} | record.shards
            record = msgspec.structs.replace(record, state="running")
            self._release.write_record(msgspec.structs.replace(record, shards=everything))
            self._make_tables()
        self._outcome.record = conclude(self._release, self._with_failures(record))
        self._outcome.failures = [self._outcome.record.failures[key] for key in self._causes]
        return self._outcome

    def _make_tables(self) -> None:
        plan, store = self._plan, self._release.store
        store.delete_folder(self._release.work_path())
        if self._settings.scheduler:
            self._recipe = self._recipe.shared(store)
        if plan.carry and plan.steps:
            list_known_papers(self._release, plan.carry.release)
        self._extract({step.shard.key: step.parts for step in plan.steps if step.parts}, plan.carry)
        ownership = Ownership(plan, self._staged)
        if again := [key for key in ownership.to_extract_again() if key not in self._causes]:
            self._extract({key: self._recipe.parts_beside(ownership.published[key]) for key in again}, None)
            ownership = Ownership(plan, self._staged)
        self._publish(ownership)
        store.delete_folder(self._release.work_path())
        if plan.steps:
            self._document_validation()

    def _map(
        self, task: Task[..., R], jobs: Mapping[str, Any], description: str
    ) -> Iterator[tuple[str, R | Exception]]:
        return tracked(self._cluster.map(task, jobs), len(jobs), description)

    def _fail(self, keys: Iterable[str], cause: Exception | str) -> None:
        text = str(cause) if isinstance(cause, PaperlodeError | str) else f"{type(cause).__name__}: {cause}"
        for key in keys:
            self._causes.setdefault(key, text)
            self._staged.discard(key)

    def _extract(self, parts: Mapping[str, tuple[str, ...]], carry: Carry | None) -> None:
        installation = self._recipe.installation()
        # The largest first, so that no worker is left with one at the end.
        keys = sorted(parts, key=lambda key: -sum(file.size or 0 for file in self._shards[key].files))
        jobs = {
            self._labels[key]: StageJob(self._target, self._recipe, installation, self._shards[key], parts[key], carry)
            for key in keys
        }
        for label, outcome in self._map(tasks.extract_shard, jobs, "Extracting"):
            key = jobs[label].shard.key
            if isinstance(outcome, Exception):
                self._fail([key], outcome)
                logger.error("%s failed. The other shards go on.", label)
            else:
                self._staged.add(key)
                self._outcome.papers_read += outcome.papers

    def _publish(self, ownership: Ownership) -> None:
        self._target.open()
        for shard in self._plan.absent if self._settings.prune else ():
            self._release.forget(shard.key)
        for key in ownership.to_withdraw():
            self._release.withdraw(key)
        self._run_publications(shedding := ownership.to_shed(), is_routed=False)
        if stuck := next((each.key for each in shedding if each.key in self._causes), None):
            self._fail(
                list(self._staged), f"It waits until {self._labels[stuck]} has given up the papers that they share."
            )
        publications = ownership.to_publish(failed=self._causes)
        self._route_metadata([each for each in publications if each.metadata], ownership, group_size(len(publications)))
        self._carry_rows(publications, ownership)
        self._run_publications(publications, is_routed=True)
        for key in (self._release.staged().keys() & (self._plan.given | self._staged)) - self._causes.keys():
            self._release.unstage(key)

    def _route_metadata(self, publications: Sequence[Publication], ownership: Ownership, size: int) -> None:
        if not publications:
            return
        routing.store_routes(
            self._release, routing.METADATA, {each.number: ownership.ids(each.key) for each in publications}
        )
        jobs = {
            f"metadata {number + 1}: {file.name}": routing.MetadataJob(self._target, size, number, file)
            for number, file in enumerate(self._plan.metadata_files)
        }
        outcomes = [outcome for _, outcome in self._map(tasks.route_metadata, jobs, "Reading metadata")]
        if errors := [outcome for outcome in outcomes if isinstance(outcome, Exception)]:
            self._fail((each.key for each in publications), errors[0])
        elif not any(outcomes):
            logger.warning("The metadata has no row for any of these papers: is it of the same corpus?")

    def _carry_rows(self, publications: Sequence[Publication], ownership: Ownership) -> None:
        carries = {
            each.key: carry for each in publications if each.is_staged and (carry := ownership.staged[each.key].carry)
        }
        if not carries or (carry := self._plan.carry) is None:
            return
        routes = {
            each.number: ownership.ids(each.key, reused_only=True) for each in publications if each.key in carries
        }
        routing.store_routes(self._release, routing.CARRIED, routes)
        previous, size = Release(self._release.store, carry.release), group_size(len(publications))
        tables = tuple(table.name for table in tables_of({part for each in carries.values() for part in each.parts}))
        jobs = {
            f"carry from {carry.release}, part {number + 1}": routing.CarryJob(
                self._target, size, number, carry.release, keys, tables
            )
            for number, keys in enumerate(in_groups(list(previous.published())))
        }
        for _, outcome in self._map(tasks.carry_rows, jobs, "Carrying rows over"):
            if isinstance(outcome, Exception):
                self._fail(carries, outcome)
        if (record := previous.record()) is None or (record.state, record.stamp) != ("complete", carry.stamp):
            self._fail(carries, f"Release {carry.release} changed while its rows were being reused: run again.")

    def _run_publications(self, publications: Sequence[Publication], *, is_routed: bool) -> None:
        jobs = {}
        for number, group in enumerate(in_groups(publications)):
            if alive := tuple(each for each in group if each.key not in self._causes):
                label = f"publish {self._labels[alive[0].key]}" + (f" and {len(alive) - 1} more" if alive[1:] else "")
                jobs[label] = PublishJob(self._target, self._recipe, number if is_routed else None, alive)
        for label, outcome in self._map(
            tasks.publish_shards, jobs, "Publishing" if is_routed else "Removing duplicates"
        ):
            keys = [each.key for each in jobs[label].publications]
            if isinstance(outcome, Exception):
                self._fail(keys, outcome)
                continue
            for key, cause in outcome.items():
                self._fail([key], cause)
            self._outcome.shards_published += len(keys) - len(outcome) if is_routed else 0

    def _document_validation(self) -> None:
        for _, outcome in self._cluster.map(tasks.write_data_docs, {"data docs": self._target}):
            if isinstance(outcome, Exception):
                logger.warning("The tables are not affected, but their Data Docs could not be written: %s", outcome)
            else:
                self._outcome.validation = outcome

    def _with_failures(self, record: ReleaseRecord) -> ReleaseRecord:
        failures = {
            key: each for key, each in record.failures.items() if key in self._shards and key not in self._plan.given
        }
        for key, cause in self._causes.items():
            retry = retry_command(self._settings, self._release.name, key if key in self._plan.given else None)
            failures[key] = Failure(self._shards[key].location, cause, retry)
        return msgspec.structs.replace(record, failures=failures)
