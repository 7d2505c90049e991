"""Finding and opening the files that a source names."""

import glob
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from paperlode.errors import UsageError
from paperlode.lake import datasets_api
from paperlode.lake.access import StorageError, canonical, explaining, filesystem, is_local, local_path, patiently
from paperlode.lake.manifests import SourceFile
from paperlode.lake.streams import ResumingStream
from paperlode.readers import is_paper_file

_CHUNK_BYTES = 16 << 20
_LISTING_PATIENCE_SECONDS = 5  # a wrong address is likelier than an outage


def list_files(source: str) -> list[SourceFile]:
    """The file, the files under the folder, or those that the glob matches. Never none."""
    location = canonical(source)
    if location.startswith(datasets_api.SCHEME):
        files = datasets_api.list_files(location)
    elif is_local(location):
        with explaining(source, "SOURCE"):
            files = _list_local(str(local_path(source)))
    else:
        files = patiently(lambda: _list_remote(location), location, "SOURCE", _LISTING_PATIENCE_SECONDS)
    if not files:
        raise UsageError(f"{source} matches no file: check the path.")
    return sorted(set(files), key=lambda file: file.location)


def _is_wanted(path: str, source: str) -> bool:
    """Of what a folder or glob holds: not notes, not what is in hidden folders, and nothing of a lake inside it."""
    *folders, name = path.split("/")
    named = source.split("/")
    is_hidden = any(folder.startswith((".", "_")) and folder not in named for folder in folders)
    return is_paper_file(name) and not is_hidden and not name.endswith(".parquet")


def _list_local(source: str) -> list[SourceFile]:
    if os.path.lexists(source) and not Path(source).is_dir():
        return [_local_file(Path(source))]
    matches = [source] if Path(source).is_dir() else glob.glob(source, recursive=True)  # noqa: PTH207
    paths = {path for match in matches for path in _walk(Path(match), set())}
    return [_local_file(path) for path in paths if _is_wanted(path.as_posix(), source)]


def _walk(path: Path, visited: set[Path]) -> Iterator[Path]:
    """Follows links, but not in circles."""
    if not path.is_dir():
        yield path
    elif (real := path.resolve()) not in visited:
        visited.add(real)
        for child in path.iterdir():
            if not (child.name.startswith((".", "_")) and child.is_dir()):
                yield from _walk(child, visited)


def _list_remote(location: str) -> list[SourceFile]:
    fs, path = filesystem(location, "SOURCE")
    if "s3" in fs.protocol:  # s3fs takes a missing bucket or a refused key for "no such file"
        bucket, _, prefix = path.partition("/")
        fs.call_s3("list_objects_v2", Bucket=bucket, Prefix=prefix.partition("*")[0], MaxKeys=1)
    if fs.isfile(path):
        found = {path: fs.info(path)}
    else:
        found = {}
        for match, info in ({path: fs.info(path)} if fs.exists(path) else fs.glob(path, detail=True)).items():
            found |= fs.find(match, detail=True) if info["type"] == "directory" else {match: info}
        found = {name: info for name, info in found.items() if not name.endswith("/") and _is_wanted(name, path)}
    return [SourceFile(fs.unstrip_protocol(name), _version(info), info["size"]) for name, info in found.items()]


def _local_file(path: Path) -> SourceFile:
    location = (path.parent.resolve() / path.name).as_posix()  # a link keeps its own name
    if not path.exists():
        return SourceFile(location, "a broken link")  # its shard fails, and says so
    status = path.stat()
    return SourceFile(location, f"{status.st_size}-{status.st_mtime_ns}", status.st_size)


def _version(info: dict[str, Any]) -> str:
    marks = (info.get(name) for name in ("ETag", "etag", "md5Hash", "mtime", "last_modified", "created"))
    return f"{info['size']}-{next(filter(None, marks), '')}".replace('"', "")


def subfolders(source: str) -> list[str]:
    """The names of the folders directly in a source; none if it is a file or a glob."""
    if is_local(source):
        with explaining(source, "SOURCE"):
            folder = local_path(source)
            return sorted(each.name for each in folder.iterdir() if each.is_dir()) if folder.is_dir() else []
    fs, path = filesystem(source, "SOURCE")

    def list_folders() -> list[str]:
        entries = fs.ls(path, detail=True) if fs.isdir(path) else []
        return sorted(each["name"].rstrip("/").rpartition("/")[2] for each in entries if each["type"] == "directory")

    return patiently(list_folders, source, "SOURCE", _LISTING_PATIENCE_SECONDS)


def open_file(file: SourceFile, chunk_bytes: int = _CHUNK_BYTES) -> BinaryIO:
    """The file's raw bytes, as a stream. Nothing is kept on disk."""
    if is_local(file.location):
        with explaining(file.location, "SOURCE"):
            return Path(file.location).open("rb")
    if file.location.startswith(datasets_api.SCHEME):
        return io.BufferedReader(ResumingStream(datasets_api.Download(file.location).chunks_from, file.location))
    fs, path = filesystem(file.location, "SOURCE")

    def chunks_from(offset: int) -> Iterator[bytes]:
        with fs.open(path, "rb", cache_type="none") as remote:
            if "s3" in fs.protocol and _version(remote.details) != file.version:
                raise StorageError(f"{file.location} changed during the run: run again.")
            if offset:
                remote.seek(offset)
            while chunk := remote.read(chunk_bytes):
                yield chunk

    return io.BufferedReader(ResumingStream(chunks_from, file.location))
