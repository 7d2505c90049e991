"""Reading a remote file as one stream, however often the connection breaks."""

import io
from collections.abc import Callable, Iterator
from typing import Any

from paperlode.lake.access import patiently


class ResumingStream(io.RawIOBase):
    """`chunks_from(offset)` gives the file's bytes from that offset on; it is called again after a break."""

    def __init__(self, chunks_from: Callable[[int], Iterator[bytes]], location: str) -> None:
        self._chunks_from, self._location = chunks_from, location
        self._chunks: Iterator[bytes] | None = None
        self._offset = 0
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._unread:
            self._unread = memoryview(patiently(self._next_chunk, self._location, "SOURCE"))
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def _next_chunk(self) -> bytes:
        chunks, self._chunks = self._chunks or self._chunks_from(self._offset), None
        chunk = next(chunks, b"")
        self._chunks, self._offset = chunks, self._offset + len(chunk)
        return chunk

    def close(self) -> None:
        self._chunks = None
        super().close()
