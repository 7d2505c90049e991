"""Parquet files on the local disk, written and read in batches. Only a finished one is ever uploaded."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from paperlode.lake.access import StorageError
from paperlode.lake.manifests import TableCounts

ROW_GROUP = 65_536


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix="paperlode-") as folder:
            yield Path(folder)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise StorageError(
            f"{tempfile.gettempdir()} is full: free some space, or set TMPDIR, and run again."
        ) from error


class TableFile:
    def __init__(self, path: Path, schema: pa.Schema) -> None:
        self.path = path
        self._writer = pq.ParquetWriter(path, schema, compression="zstd")
        self._pending: list[pa.Table] = []
        self._pending_rows = self._rows = 0
        self._papers: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._writer:
            if failure is None:
                self._flush()

    @property
    def counts(self) -> TableCounts:
        return TableCounts(self._rows, len(self._papers))

    def write(self, rows: pa.Table) -> None:
        self._pending.append(rows)
        self._pending_rows += len(rows)
        self._rows += len(rows)
        self._papers.update(pc.unique(rows["paper_id"]).to_pylist())
        if self._pending_rows >= ROW_GROUP:
            self._flush()

    def _flush(self) -> None:
        if self._pending_rows:
            self._writer.write_table(pa.concat_tables(self._pending))
        self._pending, self._pending_rows = [], 0


def read_batches(path: Path, schema: pa.Schema) -> Iterator[pa.Table]:
    with pq.ParquetFile(path, pre_buffer=False) as file:
        for batch in file.iter_batches(ROW_GROUP, use_threads=False):
            yield pa.Table.from_batches([batch]).cast(schema)
