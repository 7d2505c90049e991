"""Papers as lists of labelled headings: from a labelled file, or labelled by their own standard titles."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from paperlode.errors import UsageError
from paperlode.paper import Heading, Paper
from paperlode.text.sections.outline import body_sections
from paperlode.training.span_files import read_json_lines


class Row(NamedTuple):
    heading: Heading
    label: str | None
    level: int = 1
    has_text: bool = True  # a heading with only subsections under it is missing from some parses


class _Line(msgspec.Struct):
    heading: str
    label: str | None
    doc: str | int | None = None
    level: int = 1
    has_text: bool = True


def read_outlines(path: Path) -> list[list[Row]]:
    outlines: dict[object, list[Row]] = {}
    for number, fields in read_json_lines(path):
        try:
            line = msgspec.convert(fields, _Line)
        except msgspec.ValidationError as error:
            raise UsageError(
                f'{path}, line {number}: {error}. A line must be {{"doc", "heading", "label"}}.'
            ) from error
        row = Row(Heading(line.heading), line.label, line.level, line.has_text)
        outlines.setdefault((number,) if line.doc is None else line.doc, []).append(row)
    return list(outlines.values())


def flat(outline: list[Row]) -> list[Row]:
    return [row for row in outline if row.has_text]


def self_labelled(paper: Paper) -> list[Row]:
    """Each heading takes the class of the standard title above it. Empty unless the paper's outline is a plain one."""
    rows = list(_inherit(paper))
    labels = {row.label for row in rows}
    return rows if None not in labels and labels >= {"method", "result", "conclusion"} else []


def _inherit(paper: Paper) -> Iterator[Row]:
    with_text = {block.heading for block in paper.blocks if block.kind == "paragraph"}
    label, seen = None, set[str | None]()
    for index, section in enumerate(body_sections(paper.headings)):
        words = section.title.words
        if section.continues:
            pass
        elif section.title.standard or (index == 0 and words == ("background",)):
            label = section.title.standard or "introduction"
        elif section.is_top:
            label = _class_of_top_section(words, seen)
        seen.add(label)
        yield Row(paper.headings[section.position], label, has_text=section.position in with_text)


def _class_of_top_section(words: tuple[str, ...], seen: set[str | None]) -> str | None:
    """In computer science, the sections between the introduction and the experiments have free titles."""
    if any(word.startswith(("experiment", "evaluation", "result")) for word in words):
        return "result"
    if "background" in words or "related" in words:
        return "related_work"
    if "conclusion" in seen:
        return None
    if "result" in seen:
        return "result" if "analysis" in words else None
    return "method" if "introduction" in seen else None
