"""The folder or bucket prefix that a corpus is written to."""

import gzip
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from paperlode.errors import PaperlodeError, UsageError
from paperlode.lake.store import Store

T = TypeVar("T")
SUMMARY = "_summary.json"
_MARKER = "_corpus"  # written first, so that an unfinished corpus is also known to be one
_WORK = "_work"
_TEMPORARY_FOLDERS = (_WORK, "_attachments", "_partial")


class CorpusFolder(Store):
    def claim(self, folders: Sequence[str], overwrite: bool) -> None:
        """Make sure that no file of another corpus stays among the new ones, and that nothing else is deleted."""
        self.check()
        present = [name for name in self.children("") if not name.startswith(".") and name != "_partial"]
        if present and _MARKER not in present:
            raise UsageError(f"{self.location} holds other files: give --out an empty folder.")
        if SUMMARY in present and not overwrite:
            raise UsageError(f"{self.location} holds a corpus: add --overwrite to replace it, or give another --out.")
        self.delete([SUMMARY])
        for folder in (*(self.read(_MARKER) or b"").decode().split(), *_TEMPORARY_FOLDERS):
            if folder in present:
                self.delete_folder(folder)
        self.write(_MARKER, "\n".join(folders).encode())

    def publish(self, path: str, write: Callable[[Path], None]) -> None:
        with tempfile.TemporaryDirectory(prefix="paperlode-") as scratch:
            local = Path(scratch, path.rpartition("/")[2])
            write(local)
            self.upload(local, path)

    def stash(self, name: str, value: object) -> None:
        """Keep something for a later task, which may run on another machine."""
        self.write(f"{_WORK}/{name}.json.gz", gzip.compress(msgspec.json.encode(value), 1))

    def stashed(self, name: str, kind: type[T]) -> T:
        if (content := self.read(f"{_WORK}/{name}.json.gz")) is None:
            raise PaperlodeError(f"{self.location} has lost its work files: give --out a place that all workers share.")
        return msgspec.json.decode(gzip.decompress(content), type=kind)

    def finish(self, summary: dict[str, Any]) -> None:
        """The summary is written last: a corpus that has one is whole."""
        self.write(SUMMARY, msgspec.json.format(msgspec.json.encode(summary)) + b"\n")
        for folder in _TEMPORARY_FOLDERS:
            self.delete_folder(folder)
