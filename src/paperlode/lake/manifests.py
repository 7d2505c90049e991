"""What a lake records about its shards and releases. These are stored: a field may be added, with a default."""

import hashlib
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct, field

from paperlode.errors import PaperlodeError
from paperlode.schemas.table import FORMAT_VERSION

M = TypeVar("M", "Manifest", "ReleaseRecord")


class SourceFile(Struct, frozen=True):
    location: str
    version: str  # changes whenever the content does: an ETag, or size and time
    size: int | None = None

    @property
    def name(self) -> str:
        return self.location.rpartition("/")[2]


class Shard(Struct, frozen=True):
    """A JSON Lines file, or a group of files that hold one document each."""

    key: str  # the name of its Parquet files
    name: str
    files: tuple[SourceFile, ...]
    is_group: bool = False
    limit: int | None = None  # its part of --limit

    @property
    def location(self) -> str:
        first = self.files[0].location
        return f"{first} and {len(self.files) - 1} more files" if len(self.files) > 1 else first

    @property
    def version(self) -> str:
        """Changes with the content, but not when the files are moved."""
        return digest([(file.name, file.version) for file in self.files], self.limit)

    @property
    def order(self) -> tuple[str, str]:
        return self.name, self.files[0].location


class Counts(Struct):
    """records = papers + rejects + duplicates + filtered."""

    records: int = 0
    papers: int = 0
    rejects: int = 0
    duplicates: int = 0
    filtered: int = 0
    reused: int = 0  # of the papers, those with rows from the previous release

    def __str__(self) -> str:
        others = f"{self.rejects:,} rejects, {self.duplicates:,} duplicates, {self.filtered:,} filtered out"
        return f"{self.records:,} records gave {self.papers:,} papers, {others}"


class TableCounts(Struct):
    rows: int = 0
    papers: int = 0  # that have a row


class Carry(Struct, frozen=True):
    """The previous release, and the parts whose rows it supplies for unchanged papers."""

    release: str
    stamp: str
    parts: tuple[str, ...]


class Crash(Struct, frozen=True):
    extractor: str
    reason: str


class Manifest(Struct, kw_only=True):
    """A shard's files, staged or published, and all that their rows depend on."""

    format: int = FORMAT_VERSION
    key: str
    input: str  # the Shard's version
    reading: str  # fingerprint of that, the readers and the selection
    parts: dict[str, str]  # the fingerprint of each extractor
    metadata: str = ""  # fingerprint of the metadata joined
    ids: str  # digest of the ids read
    counts: Counts
    tables: dict[str, TableCounts]
    crashes: dict[str, Crash] = field(default_factory=dict)  # by paper id
    yielded: list[str] = field(default_factory=list)  # ids left to a shard whose name sorts first
    carry: Carry | None = None
    is_whole: bool = True  # False while its files are being replaced
    cpu_seconds: float = 0

    def has_same_papers(self, other: "Manifest") -> bool:
        return (self.reading, self.ids) == (other.reading, other.ids)


class Selection(Struct, frozen=True):
    ids: str | None = None  # digest
    sample: float | None = None
    limit: int | None = None


class Failure(Struct):
    shard: str
    cause: str
    retry: str  # the command


class ReleaseRecord(Struct, kw_only=True):
    format: int = FORMAT_VERSION
    name: str
    state: Literal["running", "incomplete", "flagged", "complete"] = "running"
    selection: Selection = Selection()
    shards: dict[str, Shard] = field(default_factory=dict)  # every shard that it was ever given, less the pruned
    failures: dict[str, Failure] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)  # what the checks across shards found
    stamp: str = ""  # digest of its manifests
    accepted: str | None = None  # the stamp at which an engineer accepted its problems
    finished_at: str = ""
    parts: dict[str, list[str]] = field(default_factory=dict)  # each extractor's fingerprints; "" where it did not run
    counts: Counts = field(default_factory=Counts)
    in_two_shards: int = 0  # of the duplicates
    tables: dict[str, TableCounts] = field(default_factory=dict)

    @property
    def mixed_parts(self) -> list[str]:
        return [name for name, fingerprints in self.parts.items() if len(fingerprints) > 1]


class _Versioned(Struct):
    format: int


def encode(record: Manifest | ReleaseRecord) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1)


def decode(content: bytes, kind: type[M], location: str) -> M:
    try:
        if (version := msgspec.json.decode(content, type=_Versioned).format) > FORMAT_VERSION:
            raise PaperlodeError(f"{location} is in format {version}, which is newer than this paperlode: upgrade it.")
        return msgspec.json.decode(content, type=kind)
    except msgspec.DecodeError as error:
        raise PaperlodeError(f"{location} is damaged ({error}): delete it and run again.") from error


def digest(*values: object) -> str:
    """A short hash of anything that JSON can hold, the same on every machine."""
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:20]
