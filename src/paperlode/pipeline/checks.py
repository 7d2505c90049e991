"""The checks across all shards that make a release complete."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

import msgspec
import polars as pl

from paperlode.lake.manifests import Counts, Manifest, ReleaseRecord, TableCounts, digest
from paperlode.lake.release import Release, date_in, release_records

VOLUME_RANGE = (0.75, 3.0)  # as a multiple of the previous release's papers
RATE_TOLERANCE = 0.25  # change in the share of papers with a finding, as a part of the larger share
CHANCE = 4  # standard errors allowed on top


def conclude(release: Release, record: ReleaseRecord) -> ReleaseRecord:
    """Check the release as it now is, and store the outcome."""
    published = release.published()
    manifests = {
        key: manifest
        for key, shard in record.shards.items()
        if (manifest := published.get(key)) and manifest.is_whole and manifest.input == shard.version
    }
    stamp = digest(manifests)
    unfinished = (record.shards.keys() - manifests.keys()) | record.failures.keys()
    if not unfinished and stamp == record.stamp and record.state == "complete":
        if release.record() != record:
            release.write_record(record)
        return record
    record = _summed(record, list(manifests.values()), stamp)
    if unfinished:
        record.state = "incomplete"
        record.problems = [f"{len(unfinished)} of its {len(record.shards)} shards are not published."]
    else:
        record.problems = [*_unevenness(record), *_repeats(release), *drift(record, _previous(release, record))]
        record.state = "flagged" if record.problems and record.accepted != stamp else "complete"
    release.write_record(record)
    return record


def _summed(record: ReleaseRecord, manifests: Sequence[Manifest], stamp: str) -> ReleaseRecord:
    counts = Counts(*map(sum, zip(*(msgspec.structs.astuple(each.counts) for each in manifests), strict=True)))
    repeated = sum(len(each.yielded) for each in manifests)
    counts.papers -= repeated
    counts.duplicates += repeated
    tables: dict[str, TableCounts] = {}
    for manifest in manifests:
        for name, own in manifest.tables.items():
            total = tables.setdefault(name, TableCounts())
            total.rows += own.rows
            total.papers += own.papers
    names = sorted({part for manifest in manifests for part in manifest.parts})
    parts = {part: sorted({manifest.parts.get(part, "") for manifest in manifests}) for part in names}
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    return msgspec.structs.replace(
        record, stamp=stamp, finished_at=now, counts=counts, tables=tables, parts=parts, in_two_shards=repeated
    )


def _unevenness(record: ReleaseRecord) -> Iterator[str]:
    for part in record.mixed_parts:
        fault = "has not run on every shard" if "" in record.parts[part] else "differs from shard to shard"
        yield f"The {part} extractor {fault}: run it on all the release's sources."


def _repeats(release: Release) -> Iterator[str]:
    files = [pl.DataFrame(release.store.read_parquet(path, ["paper_id"])) for path in release.table_paths("papers")]
    ids = pl.concat(files)["paper_id"] if files else pl.Series()
    if repeats := len(ids) - ids.n_unique():
        yield f"{repeats:,} ids are in papers more than once: remove the files that paperlode did not write."


def _previous(release: Release, record: ReleaseRecord) -> ReleaseRecord | None:
    """The newest complete release before this one, of the same selection of papers."""
    date = date_in(record.name)
    earlier = [
        other
        for other in release_records(release.store)
        if other.state == "complete" and other.name != record.name and other.selection == record.selection
        if date is None or "" < (date_in(other.name) or "") <= date
    ]
    return earlier[-1] if earlier else None


def drift(record: ReleaseRecord, previous: ReleaseRecord | None) -> Iterator[str]:
    if previous is None:
        return
    now, before = record.counts.papers, previous.counts.papers
    low, high = (factor * before for factor in VOLUME_RANGE)
    if not max(low - CHANCE * math.sqrt(low), min(before, 1)) <= now <= high + CHANCE * math.sqrt(high + 1):
        yield f"It has {now:,} papers, and release {previous.name} had {before:,}."
    if now and before:
        yield from _rate_drift(record.tables, previous.tables, now, before, previous.name)


def _rate_drift(
    tables: Mapping[str, TableCounts], old: Mapping[str, TableCounts], now: int, before: int, name: str
) -> Iterator[str]:
    for table in filter(old.__contains__, tables):
        share, old_share = tables[table].papers / now, old[table].papers / before
        pooled = (tables[table].papers + old[table].papers) / (now + before)
        error = math.sqrt(pooled * (1 - pooled) * (1 / now + 1 / before))
        if abs(share - old_share) > RATE_TOLERANCE * max(share, old_share) + CHANCE * error:
            yield f"{share:.0%} of its papers have rows in {table}, and {old_share:.0%} of release {name}'s had."
