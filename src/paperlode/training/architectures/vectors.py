"""Word vectors from a file: GloVe's text, or word2vec's text or binary form (`.bin`), each perhaps as `.gz`."""

import gzip
import zlib
from collections.abc import Container, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paperlode.errors import UsageError

Vectors = dict[str, NDArray[np.float32]]


def read_vectors(path: Path, wanted: Container[str], first: int) -> Vectors:
    """The vectors of the wanted words, and of the file's `first` words."""
    is_binary = ".bin" in path.suffixes
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            vectors = {
                word: np.frombuffer(values, "<f4") if is_binary else np.array(values, np.float32)
                for place, (word, values) in enumerate(_binary_entries(file) if is_binary else _text_entries(file))
                if place < first or word in wanted
            }
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise UsageError(f"Cannot read {path} as GloVe or word2vec vectors: {error}.") from error
    if not vectors:
        raise UsageError(f"{path} holds no vectors.")
    return vectors


def _text_entries(file: Any) -> Iterator[tuple[str, Any]]:
    lines = ((number, line.decode("utf-8-sig", "replace").strip("\r\n\t ")) for number, line in enumerate(file, 1))
    lines = (each for each in lines if each[1])
    number, opening = next(lines, (1, "0 0"))
    cells = opening.split()
    has_header = len(cells) == 2 and all(map(str.isdigit, cells))
    width = int(cells[1]) if has_header else len(cells) - 1
    for at, line in lines if has_header else chain([(number, opening)], lines):
        word, *values = line.rsplit(None, width)  # a few of GloVe's words hold spaces
        if not values or len(values) < width - 1:
            raise ValueError(f"line {at} is not a word and its numbers")
        if len(values) == width:  # else the word is a kind of white space
            yield word, values


def _binary_entries(file: Any) -> Iterator[tuple[str, Any]]:
    count, width = map(int, file.readline(100).split())
    for _ in range(count):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        if len(values := file.read(4 * width)) < 4 * width:
            raise EOFError("it ends early")
        yield word.decode("utf-8", "replace").strip(), values
