from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import msgspec
from isal import igzip

from paperlode.paper import Paper
from paperlode.readers.s2orc import read_s2orc


class Record(NamedTuple):
    line: int
    paper: Paper | None
    reason: str | None = None


def read_records(file: BinaryIO, name: str) -> Iterator[Record]:
    import io
    f = io.BufferedReader(file)
    for number, line in enumerate(igzip.open(f) if f.peek(2)[:2] == b"\x1f\x8b" else f, 1):
        if line.strip():
            try:
                yield Record(number, read_s2orc(msgspec.json.decode(line)))
            except (ValueError, KeyError, TypeError) as error:
                yield Record(number, None, str(error))
