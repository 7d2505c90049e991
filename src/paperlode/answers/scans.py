"""SQL that reads a release's Parquet files: all of them, or a few shards at a time."""

import glob
from collections.abc import Iterator, Sequence

import duckdb

from paperlode.extractors import TABLES
from paperlode.lake.reading import Lake

BATCH_PAPERS = 200_000


class Scans:
    """All of a paper's rows lie in the files of one shard, which have the same name in every table."""

    def __init__(self, lake: Lake, connection: duckdb.DuckDBPyConnection) -> None:
        self._lake = lake
        self._files = {name: self._addresses(name) if name in lake.tables else {} for name in TABLES}
        self._empty = {name: _without_rows(connection.from_arrow(TABLES[name].arrow.empty_table())) for name in TABLES}
        self.shards = list(self._files["papers"])

    def batches(self) -> Iterator[list[str]]:
        """The shards, in groups of about BATCH_PAPERS papers. There is always one group."""
        size = max(1, BATCH_PAPERS * len(self.shards) // max(1, self._lake.record.counts.papers))
        for start in range(0, len(self.shards) or 1, size):
            yield self.shards[start : start + size]

    def table(self, name: str, shards: Sequence[str]) -> str:
        """What follows FROM. A table that was not made is empty."""
        if paths := [text_literal(self._files[name][shard]) for shard in shards if shard in self._files[name]]:
            return f"read_parquet([{', '.join(paths)}], hive_partitioning = false)"
        return self._empty[name]

    def analysed_papers(self, shards: Sequence[str]) -> str:
        """`papers`, with a flag `has_<table>` for each table: an extractor may have run on only some shards."""
        alike: dict[str, list[str]] = {}
        for shard in shards or [""]:
            flags = ", ".join(f"{shard in files} AS has_{name}" for name, files in self._files.items())
            alike.setdefault(flags, []).append(shard)
        selects = (f"SELECT *, {flags} FROM {self.table('papers', group)}" for flags, group in alike.items())
        return f"({' UNION ALL '.join(selects)})"

    def _addresses(self, table: str) -> dict[str, str]:
        address = glob.escape if self._lake.store.is_local else self._lake.store.fs.unstrip_protocol
        return {path.rpartition("/")[2]: address(path) for path in self._lake.files(table)}


def text_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _without_rows(relation: duckdb.DuckDBPyRelation) -> str:
    columns = (f"NULL::{kind} AS {name}" for name, kind in zip(relation.columns, relation.types, strict=True))
    return f"(SELECT {', '.join(columns)} WHERE false)"
