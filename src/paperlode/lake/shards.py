"""Making shards of source files, and reading their records."""

import contextvars
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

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

    A file stays in the `known` shard that it is in, so that new files leave finished groups alone. A group keeps the
    files that it was not given, unless `prune`.
    """
    given = {file.location: file for source in sources for file in list_files(source)}
    shards, new = [], dict(given)
    for shard in (known or {}).values():
        if members := [new.pop(file.location) for file in shard.files if file.location in new]:
            files = members if prune else [given.get(file.location, file) for file in shard.files]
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


def _new_shard(files: Sequence[SourceFile], *, is_group: bool) -> Shard:
    name = files[0].location.rpartition("/")[2]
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
