"""Accepting and dropping releases."""

from paperlode.errors import PaperlodeError, UsageError
from paperlode.lake.lock import holding
from paperlode.lake.manifests import ReleaseRecord
from paperlode.lake.release import Release, release_records
from paperlode.lake.store import Store


def accept(release: Release) -> ReleaseRecord:
    """Call a flagged release complete. This holds until its rows change."""
    release.existing_record()
    with holding(release):
        record = release.existing_record()
        if record.state in ("running", "incomplete"):
            raise PaperlodeError(
                f"Release {release.name} is not whole: finish its run, or --prune the shards that fail."
            )
        record.state, record.accepted = "complete", record.stamp
        release.write_record(record)
    return record


def beyond_newest(store: Store, keep: int) -> list[str]:
    """The releases that are older than the `keep` newest complete ones."""
    if keep < 1:
        raise UsageError("--keep must be at least 1.")
    records = release_records(store)
    complete = [index for index, record in enumerate(records) if record.state == "complete"]
    if len(complete) < keep:
        return []
    return [record.name for record in records[: complete[-keep]] if record.state != "running"]


def drop(store: Store, name: str) -> None:
    release = Release(store, name)
    with holding(release):
        release.drop()
