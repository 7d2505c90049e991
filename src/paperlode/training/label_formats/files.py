"""Reading any of the formats, told apart by content, and writing a chosen one."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from paperlode.errors import UsageError
from paperlode.training.label_formats import brat, conll, docbin, label_studio
from paperlode.training.label_formats.readings import Reading, check, read_text
from paperlode.training.span_files import Example, read_examples, read_json_lines, write_examples

Format = Literal["jsonl", "conll", "bmes", "brat", "docbin", "label-studio"]
SUFFIXES: dict[str, str] = {
    "jsonl": ".jsonl.gz",
    "conll": ".conll",
    "bmes": ".bmes",
    "brat": "",
    "docbin": ".spacy",
    "label-studio": ".json",
}
_WRITERS: dict[str, Callable[[Path, Iterable[Example]], None]] = {
    "jsonl": write_examples,
    "conll": conll.write,
    "bmes": partial(conll.write, bmes=True),
    "brat": brat.write,
    "docbin": docbin.write,
    "label-studio": label_studio.write,
}
_FAULTS_SHOWN = 10


def write_labels(path: Path, examples: Iterable[Example], format: str) -> None:
    """For brat, `path` is a folder. CoNLL and DocBin take only spans that do not overlap."""
    _WRITERS[format](path, examples)


def read_labels(
    path: Path,
    labels: Collection[str] | None = None,
    *,
    whole_words: bool = True,
    report: Callable[[str], None] | None = None,
) -> list[Example]:
    """The examples of a file or a brat folder, with their spans in order, and only of `labels` if those are given.

    Spans that overlap, or do not fit the text, raise UsageError with their lines. Given `report`, that is told of each
    instead, and the example is left out. Unless `whole_words`, a span may start or end inside a word.
    """
    examples, faults = [], []
    for reading in _reader(path)(path):
        if found := check(reading, labels, whole_words):
            faults += found
        else:
            examples.append(reading.example)
    if report:
        for fault in faults:
            report(fault)
    else:
        _refuse(faults)
    if not examples:
        raise UsageError(f"{path} holds no labelled text.")
    return examples


def read_as_given(path: Path) -> list[Example]:
    """For scoring and converting, where spans may nest or cut words, as long as they fit the text."""
    readings = list(_reader(path)(path))
    _refuse([fault for reading in readings for fault in reading.faults])
    if not readings:
        raise UsageError(f"{path} holds no labelled text.")
    return [reading.example for reading in readings]


def labels_used(path: Path) -> set[str]:
    return {span.label for reading in _reader(path)(path) for span in reading.example.spans}


def _refuse(faults: list[str]) -> None:
    if faults:
        more = f"\n...and {len(faults) - _FAULTS_SHOWN} more." if len(faults) > _FAULTS_SHOWN else ""
        raise UsageError("Correct or remove these labels:\n" + "\n".join(faults[:_FAULTS_SHOWN]) + more)


def _reader(path: Path) -> Callable[[Path], Iterator[Reading]]:
    if path.is_dir():
        return brat.read
    try:
        with path.open("rb") as file:
            magic = file.read(2)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if magic in (b"\x78\x9c", b"\x1f\x8b"):  # zlib, gzip
        return docbin.read if magic == b"\x78\x9c" else _read_span_file
    start = read_text(path).lstrip()[:4096]
    if re.match(r"\[\s*[{\]]", start):
        return label_studio.read
    if re.match(r'\{\s*"', start):
        return _read_span_file
    return brat.read if brat.SPAN_LINE.search(start) or path.with_suffix(".ann").exists() else conll.read


def _read_span_file(path: Path) -> Iterator[Reading]:
    for (line, _), example in zip(read_json_lines(path), read_examples(path), strict=True):
        yield Reading(example, [f"{path}, line {line}"] * len(example.spans))
