"""What a lake holds, in words."""

from collections.abc import Iterator

import msgspec

from paperlode.lake.lock import is_claimed
from paperlode.lake.manifests import ReleaseRecord
from paperlode.lake.release import Release, existing_records, newest_complete
from paperlode.lake.store import Store


def _chosen(store: Store, name: str | None) -> list[ReleaseRecord]:
    return existing_records(store)[::-1] if name is None else [Release(store, name).existing_record()]


def status_json(store: Store, name: str | None) -> str:
    return msgspec.json.format(msgspec.json.encode(_chosen(store, name))).decode()


def status_lines(store: Store, name: str | None) -> Iterator[str]:
    in_use = newest_complete(existing_records(store))
    for record in _chosen(store, name):
        release = Release(store, record.name)
        yield f"Release {record.name}: {_state(release, record)}{', read by default' if record == in_use else ''}"
        yield from (f"  {line}" for line in _details(release, record))
        if name is not None:
            yield from (f"  {line}" for line in _shard_lines(release, record))


def _state(release: Release, record: ReleaseRecord) -> str:
    if record.state == "running":
        return "running" if is_claimed(release) else "interrupted"
    accepted = " (accepted)" if record.problems and record.state == "complete" else ""
    return f"{record.state}{accepted} since {record.finished_at[:16].replace('T', ' ')} UTC"


def _details(release: Release, record: ReleaseRecord) -> Iterator[str]:
    counts = record.counts
    published = len(release.store.files(release.folder("_manifests")))
    staged = len(release.store.files(release.staged_manifests_folder))
    failed = len(record.failures)
    yield f"shards    {len(record.shards):,}: {published:,} published, {staged:,} staged, {failed:,} failed"
    if record.stamp:
        yield f"counts    {counts}"
        yield "rows      " + ", ".join(f"{name} {table.rows:,}" for name, table in record.tables.items())
        versions = {part: "/".join(mark[:8] or "not run" for mark in marks) for part, marks in record.parts.items()}
        yield "versions  " + ", ".join(f"{part} {marks}" for part, marks in versions.items())
    if counts.rejects:
        yield f"rejects   {release.store.url(release.folder('_rejects'))}"
    yield from (f"problem   {problem}" for problem in record.problems)
    for failure in record.failures.values():
        yield from (f"failed    {failure.shard}", f"          {failure.cause}", f"          retry: {failure.retry}")


def _shard_lines(release: Release, record: ReleaseRecord) -> Iterator[str]:
    published = release.published()
    for key, shard in sorted(record.shards.items(), key=lambda item: item[1].order):
        if manifest := published.get(key):
            counts = f"{manifest.tables['papers'].rows:,} papers, {manifest.counts.rejects:,} rejects"
        yield f"shard     {shard.location}: {counts if manifest else 'not published'}"
