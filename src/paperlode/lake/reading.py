"""Reading a lake's tables."""

import warnings

import polars as pl

from paperlode.errors import PaperlodeError, UsageError
from paperlode.lake.manifests import ReleaseRecord
from paperlode.lake.release import Release, existing_records, newest_complete
from paperlode.lake.store import Store


class Lake:
    """One release of a lake: the one named, or else the newest complete one."""

    def __init__(self, location: str, release: str | None = None) -> None:
        self.store = Store(location)
        self.store.check()
        self.record = _choose(self.store, release)
        self._release = Release(self.store, self.record.name)

    def __repr__(self) -> str:
        return f"Lake({self.store.location!r}, release={self.release!r})"

    @property
    def release(self) -> str:
        return self.record.name

    @property
    def tables(self) -> list[str]:
        """The tables that were made. One that is missing was not analysed."""
        return list(self.record.tables)

    def files(self, table: str) -> list[str]:
        """The table's Parquet files, as paths in `store.fs`."""
        paths = self._release.table_paths(table)
        is_everywhere = self.record.state == "complete" and not self.record.mixed_parts and table in self.tables
        if is_everywhere and (missing := len(self.record.shards) - len(paths)) > 0:
            raise PaperlodeError(f"{table} of release {self.release} has lost {missing} files: run it again.")
        return [self.store.full_path(path) for path in paths]

    def scan(self, table: str) -> pl.LazyFrame:
        if table not in self.tables:
            raise UsageError(f"Release {self.release} has no table {table!r}. It has: {', '.join(self.tables)}.")
        if self.store.is_local:
            return pl.scan_parquet(self.files(table), hive_partitioning=False, glob=False)
        import pyarrow.dataset

        return pl.scan_pyarrow_dataset(pyarrow.dataset.dataset(self.files(table), filesystem=self.store.fs))


def _choose(store: Store, name: str | None) -> ReleaseRecord:
    record = newest_complete(existing_records(store)) if name is None else Release(store, name).existing_record()
    if record is None:
        states = ", ".join(f"{other.name} ({other.state})" for other in existing_records(store))
        raise PaperlodeError(
            f"{store.location} has no complete release, only {states}: "
            "`paperlode status` says what is missing, and naming a release reads it as it is."
        )
    if record.mixed_parts and record.state != "complete":
        raise PaperlodeError(f"Release {record.name} {_mixing(record)}: finish its run, or `paperlode accept` it.")
    if record.mixed_parts:
        warnings.warn(f"Release {record.name} {_mixing(record)}.", stacklevel=2)
    elif record.state != "complete":
        warnings.warn(f"Release {record.name} is {record.state}, not complete.", stacklevel=2)
    return record


def _mixing(record: ReleaseRecord) -> str:
    return f"mixes shards made by different versions of {' and '.join(record.mixed_parts)}"
