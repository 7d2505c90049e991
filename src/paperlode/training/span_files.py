"""Span JSON Lines: one text a line, with labelled character spans. A name that ends in `.gz` is gzip."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from paperlode.errors import UsageError


class LabelledSpan(msgspec.Struct, gc=False):
    start: int
    end: int
    label: str
    extra: dict[str, Any] = {}  # the span's other keys


class Example(msgspec.Struct, gc=False):
    text: str
    spans: list[LabelledSpan] = []
    doc: str | int | None = None
    section: str | None = None
    labels: list[str] | None = None  # when given, only these labels were annotated
    extra: dict[str, Any] = {}  # the row's other keys


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line number. Blank lines are skipped."""
    number = 0
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield number, msgspec.json.decode(line, type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise UsageError(f"{path}, line {number}: {error}. Each line must be one JSON object.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"Cannot read {path}: {error}.") from error


def read_examples(path: Path) -> Iterator[Example]:
    for number, row in read_json_lines(path):
        try:
            yield _example(row)
        except ValueError as error:
            form = '{"text": ..., "spans": [{"start": ..., "end": ..., "label": ...}]}'
            raise UsageError(f"{path}, line {number}: {error}. A line must be {form}.") from error


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    with (gzip.open if path.suffix == ".gz" else open)(path, "wb") as file:
        for example in examples:
            file.write(msgspec.json.encode(as_row(example)) + b"\n")


def as_row(example: Example) -> dict[str, Any]:
    spans = [{"start": span.start, "end": span.end, "label": span.label, **span.extra} for span in example.spans]
    labels = {} if example.labels is None else {"labels": example.labels}
    row = {"doc": example.doc, "section": example.section, "text": example.text, "spans": spans}
    return row | labels | example.extra


def _example(row: dict[str, Any]) -> Example:
    if "spans" not in row:
        raise ValueError("`spans` is missing")
    example = msgspec.convert({**row, "extra": _other_keys(row, Example)}, Example)
    for span, source in zip(example.spans, row["spans"], strict=True):
        if not 0 <= span.start < span.end <= len(example.text):
            raise ValueError(f"the span {span.start}-{span.end} is not within the {len(example.text)} characters")
        if len(source) > 3:
            span.extra = _other_keys(source, LabelledSpan)
    return example


def _other_keys(source: dict[str, Any], struct: type[msgspec.Struct]) -> dict[str, Any]:
    return {key: value for key, value in source.items() if key == "extra" or key not in struct.__struct_fields__}
