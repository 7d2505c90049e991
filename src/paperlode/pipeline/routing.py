"""Bringing rows that lie in other files to the shard that holds their paper: metadata, and the previous release's.

Every such file is read once. Its rows are split among groups of shards, and each group then splits its rows among its
shards. With about √N groups for N shards there are about N pieces, where a direct exchange would need N².
"""

import functools
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from paperlode.extractors import TABLES
from paperlode.lake.manifests import SourceFile
from paperlode.lake.release import Release
from paperlode.lake.sources import open_file
from paperlode.pipeline.reuse import hash_strings
from paperlode.pipeline.table_files import read_batches, scratch_folder
from paperlode.pipeline.target import Target
from paperlode.readers import read_metadata

logger = logging.getLogger(__name__)
METADATA, CARRIED = "metadata", "carried"
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class MetadataJob(msgspec.Struct, frozen=True):
    target: Target
    group_size: int
    number: int  # where an id is repeated, the later file wins
    file: SourceFile


class CarryJob(msgspec.Struct, frozen=True):
    target: Target
    group_size: int
    number: int
    previous: str
    keys: tuple[str, ...]  # of the previous release's shards
    tables: tuple[str, ...]


def store_routes(release: Release, kind: str, ids_by_shard: Mapping[int, pa.Array]) -> None:
    """Store which shard, by number, wants the rows of each paper."""
    hashes = np.concatenate([hash_strings(ids) for ids in ids_by_shard.values()])
    shards = np.repeat(np.array(list(ids_by_shard), np.uint32), [len(ids) for ids in ids_by_shard.values()])
    order = hashes.argsort()
    release.store.write(release.work_path(f"{kind}-routes"), hashes[order].tobytes() + shards[order].tobytes())


@functools.lru_cache(1)
def _routes(target: Target, kind: str) -> tuple[NDArray[np.uint64], NDArray[np.uint32]]:
    release = target.open()
    content = release.store.read(release.work_path(f"{kind}-routes")) or b""
    count = len(content) // 12
    return np.frombuffer(content, np.uint64, count), np.frombuffer(content, np.uint32, count, count * 8)


def route_metadata(job: MetadataJob) -> int:
    """Read one metadata file, and keep the rows of this release's papers."""

    def batches() -> Iterator[pa.Table]:
        bad_lines = 0
        with open_file(job.file) as stream:
            for batch in read_metadata(stream, job.file.location):
                bad_lines += batch["paper_id"].null_count
                yield pa.Table.from_batches([batch])
        if bad_lines:
            logger.warning("%s: %s lines are not metadata rows, and were skipped.", job.file.location, bad_lines)

    return _scatter(job, METADATA, METADATA, batches())


def carry_rows(job: CarryJob) -> int:
    """Read some shards of the previous release, and keep the rows of unchanged papers."""
    previous = Release(job.target.open().store, job.previous)

    def batches(table: str) -> Iterator[pa.Table]:
        for key in job.keys:
            with scratch_folder() as scratch:
                yield from read_batches(
                    previous.store.fetch(previous.table_path(table, key), scratch), TABLES[table].arrow
                )

    return sum(_scatter(job, CARRIED, table, batches(table)) for table in job.tables)


def _scatter(job: MetadataJob | CarryJob, kind: str, table: str, batches: Iterable[pa.Table]) -> int:
    hashes, shards = _routes(job.target, kind)
    kept = 0

    def addressed() -> Iterator[tuple[pa.Table, NDArray[np.uint32]]]:
        nonlocal kept
        for rows in batches if len(hashes) else ():
            wanted = hash_strings(rows["paper_id"])
            places = hashes.searchsorted(wanted).clip(max=len(hashes) - 1)
            is_known = hashes[places] == wanted
            numbers = shards[places[is_known]]
            kept += len(numbers)
            yield rows.filter(is_known).append_column("shard", pa.array(numbers)), numbers // np.uint32(job.group_size)

    with scratch_folder() as scratch:
        pieces = _split(addressed(), scratch)
        release = job.target.open()
        for group, piece in pieces.items():
            release.store.upload(piece, release.work_path(f"group-{group}/{table}/{job.number:06}"))
    return kept


def gather(release: Release, group: int, scratch: Path) -> dict[tuple[int, str], Path]:
    """A local file of the rows that were routed to each shard of the group, by shard number and table."""
    pieces = defaultdict(list)
    for path in release.store.files(release.work_path(f"group-{group}")):
        pieces[path.split("/")[-2]].append(path)

    def addressed(paths: Sequence[str]) -> Iterator[tuple[pa.Table, NDArray[np.uint32]]]:
        for path in paths:
            with scratch_folder() as download:
                for rows in read_piece(release.store.fetch(path, download)):
                    yield rows.drop_columns("shard"), rows["shard"].to_numpy()

    return {
        (shard, table): file
        for table, paths in pieces.items()
        for shard, file in _split(addressed(paths), scratch / table).items()
    }


def read_piece(path: Path) -> Iterator[pa.Table]:
    with (
        pa.OSFile(str(path)) as file,
        pa.ipc.open_stream(file, options=pa.ipc.IpcReadOptions(use_threads=False)) as stream,
    ):
        for batch in stream:
            yield pa.Table.from_batches([batch])


def _split(batches: Iterable[tuple[pa.Table, NDArray[np.uint32]]], folder: Path) -> dict[int, Path]:
    """Write each row to the file of its address, in order."""
    folder.mkdir(exist_ok=True)
    with ExitStack() as stack:
        writers = {}
        for rows, addresses in batches:
            order = addresses.argsort(kind="stable")
            ordered = rows.take(order)
            for address, start, count in zip(
                *np.unique(addresses[order], return_index=True, return_counts=True), strict=True
            ):
                if address not in writers:
                    file = stack.enter_context(pa.OSFile(str(folder / str(address)), "wb"))
                    writers[address] = stack.enter_context(pa.ipc.new_stream(file, rows.schema, options=_COMPRESSED))
                writers[address].write_table(ordered.slice(start, count))
    return {int(address): folder / str(address) for address in writers}
