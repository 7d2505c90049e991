"""From a raw file to its content, in bounded memory: gzip, zstd or plain, and no byte-order mark."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO

import zstandard
from isal import isal_zlib

from paperlode.errors import PaperlodeError

RECORD_LIMIT = 64 * 2**20
HEAD_SIZE = 2**16
_READ_SIZE = 2**20
# Text shrinks to a fifth or so. Past the allowance, a file that grows 200-fold holds no papers.
_BOMB_ALLOWANCE, _BOMB_RATIO, _BOMB_LINES = 4 * RECORD_LIMIT, 200, 100_000
_GZIP, _ZSTD, _ZSTD_SKIPPABLE = b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"
_DECOMPRESSION_ERRORS: Any = (isal_zlib.error, zstandard.ZstdError)  # isal's stubs declare no class
_UNREADABLE = {
    (b"PK\x03\x04",): "is a zip archive: unpack it and give the files inside",
    (b"BZh", b"\xfd7zXZ"): "is compressed with bzip2 or xz: unpack it, or compress it with gzip or zstd",
    (b"%PDF",): "is a PDF: convert it with GROBID and give the TEI file",
    (b"PAR1",): "is a Parquet file: export it as JSON Lines",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "is in UTF-16: save it as UTF-8",
}


def open_content(file: BinaryIO, name: str) -> tuple[bytes, BinaryIO]:
    """The first 64 kB of the file's content, and a stream of all of it."""
    magic, raw = _look_ahead(iter(lambda: file.read(_READ_SIZE), b""), len(_ZSTD))
    if not magic:
        raise PaperlodeError(f"{name} is empty: download it again, or leave it out.")
    head, content = _look_ahead(_content(magic, raw, name), HEAD_SIZE)
    for signatures, complaint in _UNREADABLE.items():
        if head.startswith(signatures):
            raise PaperlodeError(f"{name} {complaint}.")
    if head[257:262] == b"ustar":
        raise PaperlodeError(f"{name} is a tar archive: unpack it and give the files inside.")
    stream = io.BufferedReader(_ChunkStream(content), _READ_SIZE)
    if head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    return head.removeprefix(codecs.BOM_UTF8), stream


def start_of_content(head: bytes) -> bytes:
    """As much of the first 64 kB of content as the start of a raw file gives."""
    content = b""
    try:
        for chunk in _content(head, [head], ""):
            content += chunk[:HEAD_SIZE]
            if len(content) >= HEAD_SIZE:
                break
    except PaperlodeError:  # a head is a cut-off file; real damage is reported when the file is read
        pass
    return content.removeprefix(codecs.BOM_UTF8)[:HEAD_SIZE]


def numbered_lines(stream: BinaryIO) -> Iterator[tuple[int, bytes | None]]:
    """The lines that are not blank, with None for one over the limit."""
    for number, line in enumerate(iter(lambda: stream.readline(RECORD_LIMIT + 1), b""), 1):
        if len(line) > RECORD_LIMIT and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = stream.readline(_READ_SIZE)
            yield number, None
        elif not line.isspace():
            yield number, line.removeprefix(codecs.BOM_UTF8)  # files that were joined keep their marks


def _look_ahead(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    start = b""
    while len(start) < size and (chunk := next(chunks, None)) is not None:
        start += chunk
    return start[:size], chain([start], chunks)


def _content(magic: bytes, raw: Iterable[bytes], name: str) -> Iterator[bytes]:
    # A piece is as much as can grow to 32 MB at the method's highest ratio.
    if magic.startswith(_GZIP):
        return _refuse_bombs(_decompress(_pieces(raw, 2**15), "gzip", name), name)
    if magic.startswith((_ZSTD, _ZSTD_SKIPPABLE)):
        return _refuse_bombs(_decompress(_pieces(raw, 2**10), "zstd", name), name)
    return iter(raw)


def _pieces(chunks: Iterable[bytes], size: int) -> Iterator[bytes]:
    return (chunk[start : start + size] for chunk in chunks for start in range(0, len(chunk), size))


def _decompress(pieces: Iterable[bytes], method: str, name: str) -> Iterator[tuple[int, bytes]]:
    """The number of bytes used and what they hold, through all members. zstandard's own stream accepts a cut file."""
    member: Any = None
    for piece in pieces:
        while piece := piece if member else piece.lstrip(b"\0"):  # zeros may pad a member
            if member is None:
                member = (
                    isal_zlib.decompressobj(31) if method == "gzip" else zstandard.ZstdDecompressor().decompressobj()
                )
            try:
                content = member.decompress(piece)
            except _DECOMPRESSION_ERRORS as error:
                raise PaperlodeError(f"{name} is a corrupt {method} file ({error}): download it again.") from error
            rest, member = (member.unused_data, None) if member.eof else (b"", member)
            yield len(piece) - len(rest), content
            piece = rest
    if member is not None:
        raise PaperlodeError(f"{name} is cut off before the end of its {method} stream: download it again.")


def _refuse_bombs(steps: Iterable[tuple[int, bytes]], name: str) -> Iterator[bytes]:
    compressed = size = packed_lines = 0
    for used, content in steps:
        compressed += used
        size += len(content)
        if len(content) > 20 * used:  # tiny lines cost time long before they add up to the allowance
            packed_lines += content.count(b"\n")
        if size > max(_BOMB_ALLOWANCE, _BOMB_RATIO * compressed) or packed_lines > max(_BOMB_LINES, compressed):
            raise PaperlodeError(
                f"{name} looks like a decompression bomb, growing {size // compressed:,}-fold: "
                "leave it out, or unpack it yourself if you trust it."
            )
        yield content


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
