"""brat's standoff format: each text in a .txt file, and its spans in the .ann file beside it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from paperlode.training.label_formats.readings import Reading, read_text
from paperlode.training.span_files import Example, LabelledSpan

SPAN_LINE = re.compile(r"^T\d+\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)\s(.*)", re.MULTILINE)


def write(folder: Path, examples: Iterable[Example]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, example in enumerate(examples, 1):
        lines = (f"T{index}\t{_describe(example.text, span)}\n" for index, span in enumerate(example.spans, 1))
        (folder / f"{number:06}.ann").write_bytes("".join(lines).encode())
        (folder / f"{number:06}.txt").write_bytes(example.text.encode())


def _describe(text: str, span: LabelledSpan) -> str:
    """brat wants a fragment for each line that a span covers."""
    lines = list(re.compile(r"[^\r\n]+").finditer(text, span.start, span.end))
    offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
    return f"{span.label.replace(' ', '_')} {offsets}\t{' '.join(line[0] for line in lines)}"


def read(path: Path) -> Iterator[Reading]:
    """A folder, or one file of a pair. Relations, attributes and notes are passed over."""
    for file in sorted(path.rglob("[!.]*.ann")) if path.is_dir() else [path.with_suffix(".ann")]:
        document = (file.relative_to(path) if path.is_dir() else Path(file.name)).with_suffix("").as_posix()
        reading = Reading(Example(read_text(file.with_suffix(".txt")), doc=document))
        for number, line in enumerate(read_text(file).split("\n"), 1):
            if line.startswith("T"):
                _add_span(reading, line, f"{file}, line {number}")
        yield reading


def _add_span(reading: Reading, line: str, place: str) -> None:
    if not (parts := SPAN_LINE.match(line)):
        reading.faults.append(f"{place}: expected an id, a label, two offsets and the span's text.")
        return
    start, *inner, end = map(int, re.split("[ ;]", parts[2]))
    gaps = zip(inner[::2], inner[1::2], strict=True)
    if any(reading.example.text[first:stop].strip() for first, stop in gaps):
        reading.faults.append(f"{place}: the span skips words. Label one unbroken stretch.")
    else:
        reading.add(LabelledSpan(start, end, parts[1]), place, parts[3])
