"""Printed reference strings in, rows out."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from paperlode.extractors import Row
from paperlode.references.labeller import Labeller, load_labeller
from paperlode.references.rows import LONGEST, empty_row, finished, read_printed

_CHUNK = 1000


def parse_references(strings: Iterable[str], model: Path | None = None) -> list[Row]:
    """One row for each string, with the columns of the `bibliography` table."""
    return list(stream_references(strings, model))


def stream_references(strings: Iterable[str], model: Path | None = None) -> Iterator[Row]:
    labeller = load_labeller(model)
    remaining = iter(strings)
    chunks = iter(lambda: list(itertools.islice(remaining, _CHUNK)), [])
    return finished(row for chunk in chunks for row in _read(chunk, labeller))


def _read(strings: list[str], labeller: Labeller) -> Iterator[Row]:
    texts = [string if len(string) <= LONGEST else "" for string in strings]
    for string, spans in zip(strings, labeller(texts), strict=True):
        yield read_printed(string, spans) if len(string) <= LONGEST else empty_row(string)
