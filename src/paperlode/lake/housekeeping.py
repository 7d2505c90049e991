"""Accepting and dropping releases."""

from paperlode.errors import PaperlodeError, UsageError
from paperlode.lake.lock import holding
from paperlode.lake.manifests import ReleaseRecord, Selection
from paperlode.lake.release import Release, date_in, newest_complete, release_records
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


def beyond_newest(store: Store, keep: int, like: str | None = None) -> list[str]:
    """The releases older than the `keep` newest complete ones, in the series of `like` or else of the newest.

    A series has one selection of papers, and names that are all dated or all not: a trial pushes out no real release.
    """
    if keep < 1:
        raise UsageError("--keep must be at least 1.")
    records = release_records(store)
    if (model := Release(store, like).existing_record() if like else newest_complete(records)) is None:
        return []
    series = [each for each in records if _series(each) == _series(model)]
    complete = [index for index, record in enumerate(series) if record.state == "complete"]
    older = series[: complete[-keep]] if len(complete) >= keep else []
    return [record.name for record in older if record.state != "running" and record.name != like]


def _series(record: ReleaseRecord) -> tuple[Selection, bool]:
    return record.selection, date_in(record.name) is None


def drop(store: Store, name: str) -> None:
    release = Release(store, name)
    with holding(release):
        release.drop()
