"""Writing a file that appears whole or not at all, on the disk or in a bucket."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO

from paperlode.errors import UsageError
from paperlode.lake.access import canonical, explaining, is_local
from paperlode.lake.store import Store


def output_file(location: str) -> AbstractContextManager[BinaryIO]:
    """A place that cannot be written fails on entry, before the work is done."""
    if not is_local(location):
        return _remote(canonical(location))
    if Path(location).is_char_device() or Path(location).is_fifo():  # such as /dev/stdout, which must not be replaced
        return Path(location).open("wb")
    return _local(Path(canonical(location)))


@contextmanager
def _local(target: Path) -> Iterator[BinaryIO]:
    if target.is_dir():
        raise UsageError(f"{target} is a folder: name a file in it.")
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    with explaining(str(target), "DEST"):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def _remote(location: str) -> Iterator[BinaryIO]:
    folder, _, name = location.rpartition("/")
    if folder.endswith(":/"):
        raise UsageError(f"{location} is a bucket: name a file in it.")
    store = Store(folder)
    store.check()
    with tempfile.TemporaryDirectory(prefix="paperlode-") as scratch:
        with (partial := Path(scratch, "output")).open("wb") as file:
            yield file
        store.upload(partial, name)
