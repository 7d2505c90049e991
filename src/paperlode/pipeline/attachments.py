"""A user's catalogues, models, suites and id lists, as they travel to the workers."""

import functools
import hashlib
import tempfile
from collections.abc import Iterable
from pathlib import Path

import msgspec

from paperlode.errors import UsageError
from paperlode.lake.access import canonical, explaining, filesystem, is_local
from paperlode.lake.manifests import digest
from paperlode.lake.store import Store

_MAX_BYTES = 4 << 30


class Attachment(msgspec.Struct, frozen=True):
    kind: str
    location: str
    digest: str  # of the content alone, so that moving a file changes no fingerprint
    in_lake: bool = False


def hash_files(files: Iterable[Path], root: Path | None = None) -> str:
    """A digest of the files' content and, below a root, of their names."""
    hashes = []
    for path in sorted(files):
        with path.open("rb") as file:
            hashes.append((root and path.relative_to(root).as_posix(), hashlib.file_digest(file, "sha256").hexdigest()))
    return digest(hashes)


def files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def attach(kind: str, location: str) -> Attachment:
    path = _download(canonical(location), in_lake=False)
    if not path.exists():
        raise UsageError(f"{location} does not exist: check the path.")
    files = files_in(path) if path.is_dir() else [path]
    if sum(file.stat().st_size for file in files) > _MAX_BYTES:
        raise UsageError(f"{location} holds more than {_MAX_BYTES >> 30} GB: name the catalogue or model itself.")
    return Attachment(kind, path.as_posix(), hash_files(files, path if path.is_dir() else None))


def share(attachment: Attachment, store: Store) -> Attachment:
    """Copy it into the lake, where a worker on another machine can find it."""
    path = Path(attachment.location)
    folder = f"_attachments/{attachment.digest}"
    for file in files_in(path) if path.is_dir() else [path]:
        store.upload(file, f"{folder}/{file.relative_to(path.parent).as_posix()}")
    return Attachment(attachment.kind, store.url(f"{folder}/{path.name}"), attachment.digest, in_lake=True)


@functools.cache
def local_path(attachment: Attachment) -> Path:
    return _download(attachment.location, attachment.in_lake)


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="paperlode-")


def _download(location: str, in_lake: bool) -> Path:
    if is_local(location):
        return Path(location)
    fs, remote = filesystem(location, "DEST" if in_lake else "SOURCE")
    local = Path(tempfile.mkdtemp(dir=_scratch().name), remote.rpartition("/")[2])
    with explaining(location, "SOURCE"):
        fs.get(remote, str(local), recursive=True)
    return local
