"""A folder or bucket prefix in which a file appears whole or not at all."""

import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from paperlode.errors import PaperlodeError
from paperlode.lake.access import PATIENCE_SECONDS, canonical, filesystem, is_local, patiently
from paperlode.lake.manifests import digest

T = TypeVar("T")
_PARALLEL_REQUESTS = 8


class Store:
    """Paths are relative to the root, with forward slashes."""

    def __init__(self, location: str) -> None:
        self.location = canonical(location)
        self.is_local = is_local(self.location)
        self.fs, self.root = filesystem(self.location, "DEST")

    def url(self, path: str) -> str:
        return f"{self.location}/{path}"

    def full_path(self, path: str) -> str:
        """The path as `fs` takes it."""
        return f"{self.root}/{path}"

    def check(self) -> None:
        """Fail at once, where later calls would wait, on a wrong address, bucket or key."""
        if self.is_local:
            self._do(lambda: Path(self.root).exists() and next(Path(self.root).iterdir(), None), "")
        else:
            self._do(self._check_bucket, "", seconds=3)

    def _check_bucket(self) -> None:
        if "s3" in self.fs.protocol:
            bucket, _, prefix = self.root.partition("/")
            self.fs.call_s3("list_objects_v2", Bucket=bucket, Prefix=prefix and prefix + "/", MaxKeys=1)

    def read(self, path: str) -> bytes | None:
        """The file's content, or None if there is no such file."""

        def read_if_present() -> bytes | None:
            with suppress(FileNotFoundError):
                return bytes(self.fs.cat_file(self.full_path(path)))
            return None

        return self._do(read_if_present, path)

    def read_all(self, paths: Iterable[str]) -> list[bytes | None]:
        with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
            return list(pool.map(self.read, paths))

    def read_parquet(self, path: str, columns: list[str] | None = None) -> pa.Table:
        def read() -> pa.Table:
            with self.fs.open(self.full_path(path), "rb", cache_type="none") as file:
                return pq.ParquetFile(file).read(columns, use_threads=False)

        try:
            return self._do(read, path)
        except pa.ArrowInvalid as error:
            raise PaperlodeError(f"{self.url(path)} is damaged: delete it, and run its release again.") from error

    def fetch(self, path: str, scratch: Path) -> Path:
        """The file on the local disk: itself, or else a copy in the scratch folder."""
        if self.is_local:
            return Path(self.full_path(path))
        local = scratch / digest(path)
        self._do(lambda: self.fs.get_file(self.full_path(path), str(local)), path)
        return local

    def files(self, folder: str) -> list[str]:
        """Every file under the folder, sorted."""
        found = self._do(lambda: self.fs.find(self.full_path(folder)), folder)
        return sorted(path.removeprefix(self.root + "/") for path in found)

    def children(self, folder: str) -> list[str]:
        """The names directly in the folder, sorted."""

        def list_if_present() -> list[str]:
            with suppress(FileNotFoundError):
                return sorted(path.rstrip("/").rpartition("/")[2] for path in self.fs.ls(self.full_path(folder), False))
            return []

        return self._do(list_if_present, folder)

    def write(self, path: str, content: bytes) -> None:
        self._put(path, lambda local: local.write_bytes(content), lambda remote: self.fs.pipe_file(remote, content))

    def upload(self, file: Path, path: str) -> None:
        self._put(path, lambda local: shutil.copyfile(file, local), lambda remote: self.fs.put_file(str(file), remote))

    def copy(self, source: str, path: str) -> None:
        origin = self.full_path(source)
        self._put(path, lambda local: shutil.copyfile(origin, local), lambda remote: self.fs.cp_file(origin, remote))

    def delete(self, paths: Iterable[str]) -> None:
        def delete_if_present(path: str) -> None:
            with suppress(FileNotFoundError):
                self.fs.rm_file(self.full_path(path))

        with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
            list(pool.map(lambda path: self._do(lambda: delete_if_present(path), path), paths))

    def delete_folder(self, folder: str) -> None:
        self.delete(self.files(folder))
        if self.is_local:
            shutil.rmtree(self.full_path(folder), ignore_errors=True)

    def _put(self, path: str, write_local: Callable[[Path], object], write_remote: Callable[[str], object]) -> None:
        if self.is_local:
            self._do(lambda: self._replace(path, write_local), path)
        else:
            self._do(lambda: write_remote(self.full_path(path)), path)  # an object appears only when it is whole

    def _replace(self, path: str, write: Callable[[Path], object]) -> None:
        # Named after the target, so that a retry replaces what a killed process left.
        partial, target = Path(self.root, "_partial", digest(path)), Path(self.full_path(path))
        partial.parent.mkdir(parents=True, exist_ok=True)
        try:
            write(partial)
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            target.parent.mkdir(parents=True, exist_ok=True)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def _do(self, action: Callable[[], T], path: str, seconds: float = PATIENCE_SECONDS) -> T:
        return patiently(action, self.url(path).rstrip("/"), "DEST", seconds)
