"""Finding and opening the files that a source names."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from paperlode.errors import UsageError
from paperlode.lake import datasets_api
from paperlode.lake.access import StorageError, canonical, explaining, filesystem, is_local, patiently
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
    else:
        files = patiently(lambda: _list(location), location, "SOURCE", _LISTING_PATIENCE_SECONDS)
    if not files:
        raise UsageError(f"{source} matches no file: check the path.")
    return files


def _list(location: str) -> list[SourceFile]:
    fs, path = filesystem(location, "SOURCE")
    if "s3" in fs.protocol:  # s3fs takes a missing bucket or a refused key for "no such file"
        bucket, _, prefix = path.partition("/")
        fs.call_s3("list_objects_v2", Bucket=bucket, Prefix=prefix.partition("*")[0], MaxKeys=1)
    if fs.isfile(path):
        found = {path: fs.info(path)}
    else:
        found = {}
        for match, info in ({path: fs.info(path)} if fs.exists(path) else fs.glob(path, detail=True)).items():
            found |= _files_under(fs, match) if info["type"] == "directory" else {match: info}
        found = {name: info for name, info in found.items() if is_paper_file(name.rpartition("/")[2])}
    if is_local(location):  # a link's own size and time say nothing about the file
        return [_local_file(Path(name)) for name in sorted(found) if Path(name).is_file()]
    return [SourceFile(fs.unstrip_protocol(name), _version(info), info["size"]) for name, info in sorted(found.items())]


def _files_under(fs: Any, folder: str) -> dict[str, Any]:
    """Hidden folders are left out, and so are a lake's own: they start with a dot or an underscore."""
    return {
        name: info
        for name, info in fs.find(folder, detail=True).items()
        if not name.endswith("/") and not any(part[:1] in (".", "_") for part in name[len(folder) :].split("/")[:-1])
    }


def _local_file(path: Path) -> SourceFile:
    status = path.stat()
    return SourceFile(path.as_posix(), f"{status.st_size}-{status.st_mtime_ns}", status.st_size)


def _version(info: dict[str, Any]) -> str:
    marks = (info.get(name) for name in ("ETag", "etag", "md5Hash", "mtime", "last_modified", "created"))
    return f"{info['size']}-{next(filter(None, marks), '')}".replace('"', "")


def subfolders(source: str) -> list[str]:
    """The names of the folders directly in a source; none if it is a file or a glob."""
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
