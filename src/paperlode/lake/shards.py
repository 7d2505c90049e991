"""Making shards of source files, and reading their records."""

import contextvars
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from paperlode.errors import PaperlodeError
from paperlode.lake import datasets_api
from paperlode.lake.access import StorageError
from paperlode.lake.manifests import Shard, SourceFile, digest
from paperlode.lake.sources import list_files, open_file
from paperlode.readers import Record, read_records, sniff

GROUP_SIZE = 2000  # documents
_HEAD_BYTES = 64 << 10


def find_shards(
    sources: Sequence[str], known: Mapping[str, Shard] | None = None, *, prune: bool = False
) -> list[Shard]:
    """The sources' shards, in order of name.

    A file stays in the `known` shard that it is in, so that new files leave finished groups alone, and so does one that
    was only moved. A group keeps the files that it was not given, unless `prune`.
    """
    new = {file.location: file for source in sources for file in list_files(source)}
    shards = []
    current = _current_files([file for shard in (known or {}).values() for file in shard.files], new)
    for shard in (known or {}).values():
        given = {old: current[old] for old in shard.files if old in current}
        # One that has changed may be no document any more, as when a failed download was done again.
        leaving = {old for old, file in given.items() if shard.is_group and file != old and not _is_document(file)}
        if members := [new.pop(file.location) for old, file in given.items() if old not in leaving]:
            files = members if prune else [given.get(old, old) for old in shard.files if old not in leaving]
            shards.append(Shard(shard.key, shard.name, tuple(files), shard.is_group))
    documents = []
    for file, is_document in zip(new.values(), _which_are_documents(new.values()), strict=True):
        if is_document:
            documents.append(file)
        else:
            shards.append(_new_shard([file], is_group=False))
    documents.sort(key=lambda file: file.location)
    for start in range(0, len(documents), GROUP_SIZE):
        shards.append(_new_shard(documents[start : start + GROUP_SIZE], is_group=True))
    return sorted(shards, key=lambda shard: shard.order)


def _current_files(known: Sequence[SourceFile], given: Mapping[str, SourceFile]) -> dict[SourceFile, SourceFile]:
    """For each known file, the given one at its place, or else the same file at a new place."""
    current = {old: given[old.location] for old in known if old.location in given}
    places = {old.location for old in known}
    unknown = {(file.name, file.version): file for location, file in given.items() if location not in places}
    for old in known:
        # An ETag vouches for the content. Size and time do only if the old file is gone.
        if old not in current and (old.name, old.version) in unknown and not Path(old.location).exists():
            current[old] = unknown.pop((old.name, old.version))
    return current


def _new_shard(files: Sequence[SourceFile], *, is_group: bool) -> Shard:
    name = files[0].name
    stem = re.sub(r"[^A-Za-z0-9-]+", "-", re.sub(r"(\.(gz|zst|jsonl?|xml))+$", "", name)).strip("-")[:80]
    return Shard(f"{stem or 'shard'}-{digest([file.location for file in files])[:10]}", name, tuple(files), is_group)


def _which_are_documents(files: Iterable[SourceFile]) -> list[bool]:
    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(contextvars.copy_context().run, _is_document, file) for file in files]
        return [answer.result() for answer in answers]


def _is_document(file: SourceFile) -> bool:
    if file.location.startswith(datasets_api.SCHEME):
        return False
    try:
        with open_file(file, _HEAD_BYTES) as stream:
            return sniff(stream.read(_HEAD_BYTES)) == "document"
    except StorageError:
        return False  # as a shard of its own it fails alone, with the cause


def read_shard(shard: Shard) -> Iterator[tuple[SourceFile, Record]]:
    """Each record, with the file that it is in. In a group, a file that cannot be read is one rejected record."""
    for file in shard.files:
        try:
            with open_file(file) as stream:
                for record in read_records(stream, file.location):
                    yield file, record
        except PaperlodeError as error:
            is_outage = isinstance(error, StorageError) and not isinstance(error.__cause__, FileNotFoundError)
            if len(shard.files) == 1 or is_outage:
                raise
            yield file, Record(1, None, str(error))
