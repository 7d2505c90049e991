"""What a run did, or would do, in words."""

import dataclasses
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from paperlode.expectations.results import Result
from paperlode.lake.manifests import Failure, ReleaseRecord, Shard
from paperlode.lake.release import date_in
from paperlode.pipeline.plan import Plan
from paperlode.settings import ExtractionSettings, flag_of

SECONDS_A_PAPER = 0.02
_PAPERS_A_SHARD = 54_000  # where the source gives no size
_BYTES_A_PAPER, _COMPRESSION = 65_000, 3.6
_LISTED = 10


@dataclass
class Outcome:
    record: ReleaseRecord
    shards_current: int
    absent: list[str]
    is_pruning: bool
    shards_published: int = 0
    papers_read: int = 0
    seconds: float = 0
    failures: list[Failure] = field(default_factory=list)
    validation: dict[str, list[Result]] = field(default_factory=dict)

    def lines(self) -> Iterator[str]:
        record, counts = self.record, self.record.counts
        if not (self.shards_published or self.failures or (self.absent and self.is_pruning)):
            yield f"Nothing is new: all {self.shards_current:,} shards are up to date.{_age(record.name)}"
        else:
            done = f"{self.shards_published:,} published, {self.shards_current:,} up to date"
            yield f"Shards: {done}, {len(self.failures):,} failed."
        if self.papers_read:
            rate = self.papers_read / self.seconds
            yield f"Read {self.papers_read:,} papers in {self.seconds:.1f} s: {rate:,.1f} papers a second."
        yield from _absence(self.absent, "Removed the rows of" if self.is_pruning else None)
        yield f"Release {record.name} is {record.state}."
        yield f"{counts}."
        if record.in_two_shards:
            yield f"{record.in_two_shards:,} duplicates were in another shard too, and are kept from the first by name."
        if counts.reused:
            yield f"{counts.reused:,} unchanged papers kept their rows from an earlier release."
        yield from (f"  {name:<20}{table.rows:>14,} rows" for name, table in record.tables.items())

    def complaint(self, out: str) -> str | None:
        """Why the release is not complete, and what to do about it."""
        record = self.record
        if record.state == "complete":
            return None
        by_cause: dict[str, list[Failure]] = {}
        for failure in record.failures.values():
            by_cause.setdefault(failure.cause, []).append(failure)
        lines = [f"Release {record.name} is {record.state}. {' '.join(record.problems)}"]
        for cause, (first, *others) in list(by_cause.items())[:_LISTED]:
            named = (
                ""
                if first.shard in cause and not others
                else f"{first.shard}{f' and {len(others)} more' if others else ''}: "
            )
            lines.append(named + cause)
        if record.state == "flagged":
            lines.append(f"To use it as it is: {shlex.join(['paperlode', 'accept', out, record.name])}")
        elif not self.failures:
            lines.append("Run it with all its sources, or remove the shards that it no longer has with --prune.")
        return "\n".join(lines)


def _age(release: str) -> str:
    try:
        days = (datetime.now(UTC).date() - date.fromisoformat(date_in(release) or "")).days
    except ValueError:
        return ""
    return f" Release {release} is {days:,} days old."


def _absence(locations: list[str], action: str | None) -> Iterator[str]:
    if locations:
        shards = f"{len(locations):,} shards of the release that are not in these sources"
        named = ", ".join(locations[:_LISTED]) + (", ..." if locations[_LISTED:] else "")
        yield f"{action} {shards}: {named}" if action else f"Kept {shards} (--prune removes them): {named}"


def dry_run_lines(plan: Plan, workers: int, *, is_pruning: bool) -> Iterator[str]:
    yield f"Release {plan.release.name}: {len(plan.steps):,} shards to do, {len(plan.current):,} up to date."
    for step in plan.steps:
        yield f"  {'extract' if step.parts else 'publish'} {step.shard.location}: {step.reason}"
    yield from _absence([shard.location for shard in plan.absent], "Would remove the rows of" if is_pruning else None)
    work = [_papers_in(step.shard) * (plan.recipe.selection.sample or 1) for step in plan.steps if step.parts]
    if work:
        time = timedelta(seconds=round(max(sum(work) / workers, max(work)) * SECONDS_A_PAPER))
        yield f"Estimate: about {sum(work):,.0f} papers, {time} on {workers} workers, start-up aside."
        if plan.carry:
            yield f"Less for each paper that is unchanged since release {plan.carry.release}."


def _papers_in(shard: Shard) -> float:
    if shard.limit or shard.is_group:
        return shard.limit or len(shard.files)
    if (size := shard.files[0].size) is None:
        return _PAPERS_A_SHARD
    return size * (1 if shard.name.endswith((".jsonl", ".json")) else _COMPRESSION) / _BYTES_A_PAPER


def retry_command(settings: ExtractionSettings, release: str, shard_key: str | None) -> str:
    """The command that repeats this run for one shard."""
    values = dataclasses.asdict(settings) | {"shards": [shard_key] if shard_key else None, "prune": False}
    words = ["paperlode", "run", *settings.sources, "--release", release]
    for option in dataclasses.fields(ExtractionSettings):
        value = values[option.name]
        if option.name != "sources" and value is not None and value != option.default:
            for each in value if isinstance(value, list) else [value]:
                words += [flag_of(option), str(each)]
    return shlex.join(words)
