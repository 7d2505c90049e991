"""Where a release's files lie, and its records."""

import re
from pathlib import PurePosixPath

from paperlode.errors import UsageError
from paperlode.extractors import TABLES, tables_of
from paperlode.lake.manifests import Manifest, ReleaseRecord, Selection, decode, encode
from paperlode.lake.store import Store

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])(?!\d)")
_BOOKKEEPING = ("_manifests", "_staging", "_index", "_validation", "_rejects", "_metrics")


def date_in(name: str) -> str | None:
    """The date in a release's name, as YYYY-MM-DD."""
    return "-".join(found.groups()) if (found := _DATE.search(name)) else None


def age_order(record: ReleaseRecord) -> tuple[str, bool, str]:
    """Sorts releases from oldest to newest: by the date in the name, and then by when they finished.

    A sample of a dated release does not displace the whole.
    """
    date = date_in(record.name) or ""
    return date, bool(date) and record.selection == Selection(), record.finished_at


class Release:
    def __init__(self, store: Store, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise UsageError(f"{name!r} cannot name a release: use letters, digits, dots, dashes and underscores.")
        self.store, self.name = store, name

    def folder(self, top: str) -> str:
        return f"{top}/release={self.name}"

    def table_path(self, table: str, key: str) -> str:
        return f"{self.folder(table)}/{key}.parquet"

    def table_paths(self, table: str) -> list[str]:
        return [path for path in self.store.files(self.folder(table)) if path.endswith(".parquet")]

    def index_path(self, key: str) -> str:
        """The shard's papers as they were read: before metadata is joined and duplicates are dropped."""
        return f"{self.folder('_index')}/{key}.index"

    def rejects_path(self, key: str) -> str:
        return f"{self.folder('_rejects')}/{key}.jsonl"

    def validation_path(self, key: str, table: str) -> str:
        return f"{self.folder('_validation')}/results/{key}/{table}.json"

    def manifest_path(self, key: str) -> str:
        return f"{self.folder('_manifests')}/{key}.json"

    def staged_path(self, key: str, name: str) -> str:
        """No name here ends in .parquet, so that no glob takes staged rows for published ones."""
        return f"{self.folder('_staging')}/shards/{key}/{name}"

    @property
    def staged_manifests_folder(self) -> str:
        return f"{self.folder('_staging')}/manifests"

    def staged_manifest_path(self, key: str) -> str:
        return f"{self.staged_manifests_folder}/{key}.json"

    def work_path(self, name: str = "") -> str:
        """For what one run's tasks hand to each other."""
        return f"{self.folder('_staging')}/work/{name}".rstrip("/")

    @property
    def _record_path(self) -> str:
        return f"_releases/{self.name}.json"

    def record(self) -> ReleaseRecord | None:
        content = self.store.read(self._record_path)
        return None if content is None else decode(content, ReleaseRecord, self.store.url(self._record_path))

    def existing_record(self) -> ReleaseRecord:
        if (record := self.record()) is None:
            names = ", ".join(other.name for other in existing_records(self.store))
            raise UsageError(f"{self.store.location} has no release {self.name!r}. It has: {names}.")
        return record

    def write_record(self, record: ReleaseRecord) -> None:
        self.store.write(self._record_path, encode(record))

    def manifest(self, path: str) -> Manifest | None:
        content = self.store.read(path)
        return None if content is None else decode(content, Manifest, self.store.url(path))

    def stored(self) -> set[tuple[str, str]]:
        """The shard and table of each file that is there."""
        return {(PurePosixPath(path).stem, table) for table in TABLES for path in self.table_paths(table)}

    def published(self) -> dict[str, Manifest]:
        """The manifests of the shards that have all their files."""
        manifests, stored = self._manifests(self.folder("_manifests")), self.stored()
        indexes = set(self.store.files(self.folder("_index")))
        return {
            key: manifest
            for key, manifest in manifests.items()
            if self.index_path(key) in indexes and (key, "papers") in stored
            if all((key, table.name) in stored for table in tables_of(manifest.parts))
        }

    def staged(self) -> dict[str, Manifest]:
        return self._manifests(self.staged_manifests_folder)

    def _manifests(self, folder: str) -> dict[str, Manifest]:
        paths = self.store.files(folder)
        contents = zip(paths, self.store.read_all(paths), strict=True)
        manifests = [decode(content, Manifest, self.store.url(path)) for path, content in contents if content]
        return {manifest.key: manifest for manifest in manifests}

    def withdraw(self, key: str) -> None:
        """Remove a published shard, its manifest first."""
        self.store.delete([self.manifest_path(key)])
        self.store.delete([*(self.table_path(table, key) for table in TABLES), self.index_path(key)])

    def forget(self, key: str) -> None:
        """Remove every trace of a shard."""
        self.withdraw(key)
        self.unstage(key)
        self.store.delete([self.rejects_path(key)])
        self.store.delete_folder(f"{self.folder('_validation')}/results/{key}")

    def unstage(self, key: str) -> None:
        self.store.delete([self.staged_manifest_path(key)])
        self.store.delete_folder(self.staged_path(key, "").rstrip("/"))

    def drop(self) -> None:
        """Remove the release. If this is interrupted, what is left is not taken for complete."""
        self.write_record(ReleaseRecord(name=self.name, state="incomplete", problems=["Dropping it was interrupted."]))
        for top in (*_BOOKKEEPING, *TABLES):
            self.store.delete_folder(self.folder(top))
        self.store.delete([self._record_path])


def release_records(store: Store) -> list[ReleaseRecord]:
    """Every release of the lake, from oldest to newest."""
    names = [name.removesuffix(".json") for name in store.children("_releases") if name.endswith(".json")]
    return sorted(filter(None, (Release(store, name).record() for name in names)), key=age_order)


def existing_records(store: Store) -> list[ReleaseRecord]:
    if not (records := release_records(store)):
        raise UsageError(f"{store.location} holds no release: check the path, or make one with `paperlode run`.")
    return records


def newest_complete(records: list[ReleaseRecord]) -> ReleaseRecord | None:
    return next((record for record in reversed(records) if record.state == "complete"), None)
