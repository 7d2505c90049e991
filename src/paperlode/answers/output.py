"""Writing a file that appears whole or not at all, on the disk or in a bucket."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from paperlode.errors import UsageError
from paperlode.lake.access import canonical, explaining, is_local
from paperlode.lake.store import Store


@contextmanager
def output_file(location: str) -> Iterator[BinaryIO]:
    """A place that cannot be written fails on entry, before the work is done."""
    with (_local if is_local(location) else _remote)(canonical(location)) as file:
        yield file


@contextmanager
def _local(location: str) -> Iterator[BinaryIO]:
    target = Path(location)
    if target.is_dir():
        raise UsageError(f"{location} is a folder: name a file in it.")
    is_device = target.exists() and not target.is_file()  # such as /dev/null, which must not be replaced
    partial = target if is_device else target.with_name(f".{target.name}.{os.getpid()}.partial")
    with explaining(location, "DEST"):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
            if not is_device:
                partial.replace(target)
        finally:
            if not is_device:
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
