"""Publishing staged shards: metadata joined, carried rows added, duplicates left out, and the manifest last."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

import msgspec
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from paperlode.errors import PaperlodeError
from paperlode.expectations.gate import Gate
from paperlode.extractors import TABLES, tables_of
from paperlode.lake.manifests import Manifest, TableCounts, encode
from paperlode.pipeline.recipe import Recipe
from paperlode.pipeline.routing import METADATA, gather, read_piece
from paperlode.pipeline.table_files import TableFile, read_batches, scratch_folder
from paperlode.pipeline.target import Target
from paperlode.schemas.papers import PAPERS
from paperlode.schemas.table import Table


class Publication(msgspec.Struct, frozen=True):
    key: str
    yielded: list[str]  # ids that belong to another shard
    number: int = -1  # the address of rows routed to it
    is_staged: bool = False  # else only what is published already is revised
    metadata: str | None = None  # the fingerprint of routed metadata to join


class PublishJob(msgspec.Struct, frozen=True):
    target: Target
    recipe: Recipe
    group: int | None  # whose routed rows to gather
    publications: tuple[Publication, ...]


def publish_shards(job: PublishJob) -> dict[str, str]:
    """Publish a group of shards. Returns the cause for each one that failed."""
    failures = {}
    with scratch_folder() as scratch:
        routed = {} if job.group is None else gather(job.target.open(), job.group, scratch)
        for publication in job.publications:
            own = {table: file for (number, table), file in routed.items() if number == publication.number}
            try:
                with scratch_folder() as folder:
                    _Publisher(job, publication, own, folder).publish()
            except PaperlodeError as error:
                failures[publication.key] = str(error)
    return failures


def kept_parts(old: Manifest | None, new: Manifest, yielded: Iterable[str]) -> dict[str, str]:
    """The published parts that can stay beside the new manifest's papers."""
    return dict(old.parts) if old and old.has_same_papers(new) and set(old.yielded) <= set(yielded) else {}


class _Publisher:
    def __init__(self, job: PublishJob, publication: Publication, routed: Mapping[str, Path], scratch: Path) -> None:
        self._job, self._publication, self._routed, self._scratch = job, publication, routed, scratch
        self._release = job.target.open()
        self._store, self._key = self._release.store, publication.key
        self._old = self._release.manifest(self._release.manifest_path(self._key))
        staged_path = self._release.staged_manifest_path(self._key)
        self._staged = self._release.manifest(staged_path) if publication.is_staged else None

    def publish(self) -> None:
        old, staged, yielded = self._old, self._staged, self._publication.yielded
        if (source := staged if self._publication.is_staged else old) is None:
            raise PaperlodeError("Its manifest vanished during the run: run again.")
        fresh = staged.parts if staged else {}
        kept = {part: mark for part, mark in kept_parts(old, source, yielded).items() if part not in fresh}
        is_settled = bool(old and old.is_whole and old.has_same_papers(source) and old.yielded == yielded)
        papers = None if is_settled and self._publication.metadata is None else self._papers(source)
        counts = dict(old.tables) if old else {}

        self._job.target.open()
        if old:  # from here on, a run that is killed leaves a manifest that says what still holds
            self._write_manifest(msgspec.structs.replace(old, parts=kept, yielded=yielded, is_whole=False))
        wanted = {table.name for table in tables_of(kept | fresh)} | {PAPERS.name}
        self._store.delete(self._release.table_path(name, self._key) for name in TABLES if name not in wanted)
        if papers is not None:
            counts[PAPERS.name] = self._write(PAPERS, [papers])
        for table in tables_of(fresh):
            counts[table.name] = self._publish_staged(table, source)
        for table in () if is_settled else tables_of(kept):
            counts[table.name] = self._write(table, self._read(self._release.table_path(table.name, self._key), table))
        if staged:
            self._store.copy(self._release.staged_path(self._key, PAPERS.name), self._release.index_path(self._key))
        self._write_manifest(
            msgspec.structs.replace(
                source,
                parts=kept | fresh,
                metadata=self._metadata_fingerprint(source),
                tables={name: counts[name] for name in TABLES if name in wanted},
                yielded=yielded,
                is_whole=True,
            )
        )

    def _write_manifest(self, manifest: Manifest) -> None:
        self._store.write(self._release.manifest_path(self._key), encode(manifest))

    def _metadata_fingerprint(self, source: Manifest) -> str:
        if self._publication.metadata is not None:
            return self._publication.metadata
        if not (self._old and self._old.metadata):
            return ""
        is_complete = self._old.ids == source.ids and set(self._old.yielded) <= set(self._publication.yielded)
        return self._old.metadata if is_complete else "of some papers"

    def _papers(self, source: Manifest) -> pa.Table:
        """The rows of `papers`, validated. Metadata that was joined earlier stays, unless there is new."""
        index = (
            self._release.staged_path(self._key, PAPERS.name) if self._staged else self._release.index_path(self._key)
        )
        papers = self._without_yielded(self._store.read_parquet(index, list(PAPERS.names)))
        if self._publication.metadata is not None and METADATA in self._routed:
            papers = _join(papers, pa.concat_tables(read_piece(self._routed[METADATA])))
        elif self._publication.metadata is None and self._old and self._old.metadata:
            earlier = self._store.read_parquet(self._release.table_path(PAPERS.name, self._key))
            papers = _join(papers, earlier.drop_columns("content_hash"))
        papers = papers.cast(PAPERS.arrow)
        gate = Gate(PAPERS, self._job.recipe.suite_files(PAPERS.name))
        gate.add(papers, {})
        try:
            gate.check()
        finally:
            self._store.write(self._release.validation_path(self._key, PAPERS.name), msgspec.json.encode(gate.results))
        return papers

    def _publish_staged(self, table: Table, staged: Manifest) -> TableCounts:
        path = self._release.staged_path(self._key, table.name)
        is_carried = staged.carry and table in tables_of(staged.carry.parts) and table.name in self._routed
        if is_carried or self._publication.yielded:
            return self._write(
                table, chain(self._read(path, table), read_piece(self._routed[table.name]) if is_carried else ())
            )
        self._store.copy(path, self._release.table_path(table.name, self._key))
        return staged.tables[table.name]

    def _read(self, path: str, table: Table) -> Iterable[pa.Table]:
        return map(self._without_yielded, read_batches(self._store.fetch(path, self._scratch), table.arrow))

    def _without_yielded(self, rows: pa.Table) -> pa.Table:
        yielded = self._publication.yielded
        return rows.filter(pc.invert(pc.is_in(rows["paper_id"], pa.array(yielded)))) if yielded else rows

    def _write(self, table: Table, batches: Iterable[pa.Table]) -> TableCounts:
        with TableFile(self._scratch / table.name, table.arrow) as file:
            for rows in batches:
                file.write(rows)
        self._store.upload(file.path, self._release.table_path(table.name, self._key))
        return file.counts


def _join(papers: pa.Table, metadata: pa.Table) -> pa.Table:
    """Each column takes the metadata's last value that is not null, or else keeps the record's own."""
    columns = [name for name in metadata.column_names if name != "paper_id"]
    latest = pl.DataFrame(metadata).group_by("paper_id").agg(pl.col(columns).drop_nulls().last())
    return pl.DataFrame(papers).update(latest, on="paper_id", how="left").to_arrow()
