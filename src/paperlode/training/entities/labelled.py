"""Labelled rows as papers whose names come with their identity, role and attributes."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from paperlode.mentions.values import Offsets
from paperlode.paper import Citation
from paperlode.text.document import Document
from paperlode.training.mentions.corpora import join_rows
from paperlode.training.span_files import Example, LabelledSpan

ATTRIBUTE_OF_LABEL = {"version": "version", "publisher": "publisher", "url": "url", "citation": "ref_id"}
_KIND_OF_LABEL = {"dataset": "dataset", "material": "dataset", "software": "software"}
_NUMERIC_CITATION = re.compile(r"\[\d[\d,–\s-]*\]")


class GoldName(NamedTuple):
    start: int
    end: int
    kind: str
    entity: str | None
    role: str | None
    attributes: list[tuple[str, Offsets]]


class GoldPaper(NamedTuple):
    document: Document  # its citations are the numbers in square brackets, each with its offset as `ref_id`
    names: list[GoldName]  # in order, and not overlapping


def gold_papers(examples: Iterable[Example]) -> Iterator[GoldPaper]:
    for _, group in groupby(enumerate(examples), lambda row: row[0] if row[1].doc is None else str(row[1].doc)):
        rows = [example for _, example in group]
        paper = next(join_rows(rows)).paper
        markers = _NUMERIC_CITATION.finditer(paper.text)
        paper.citations = [Citation(*marker.span(), str(marker.start())) for marker in markers]
        names: list[GoldName] = []
        for row, block in zip(rows, paper.blocks, strict=True):
            for name in sorted(_names(row, block.start), key=lambda name: name[:2]):
                if not names or names[-1].end <= name.start:
                    names.append(name)
        yield GoldPaper(Document(paper), names)


def _names(row: Example, shift: int) -> Iterator[GoldName]:
    for index, span in enumerate(row.spans):
        if span.label in _KIND_OF_LABEL and span.extra.get("kind") != "implicit":
            attributes = [
                (ATTRIBUTE_OF_LABEL[other.label], (shift + other.start, shift + other.end))
                for other in row.spans
                if other.label in ATTRIBUTE_OF_LABEL and index in _owners(other)
            ]
            kind, entity, role = _KIND_OF_LABEL[span.label], span.extra.get("entity"), span.extra.get("role")
            yield GoldName(shift + span.start, shift + span.end, kind, entity, role, attributes)


def _owners(span: LabelledSpan) -> list[int | None]:
    return [span.extra.get("of"), *span.extra.get("also_of", ())]
