"""The Datasets API's `s2orc`: one text, which is kept unchanged, and annotations of some of it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from paperlode.paper import Entry, Metadata, Paper
from paperlode.readers import unmarked, values
from paperlode.readers.annotations import Annotations, Mark
from paperlode.readers.assembly import Content, assemble
from paperlode.readers.layout import Part, PartKind, without_overlaps
from paperlode.readers.values import BadRecord, Json

_ENTRY_LABELS = {
    "bibtitle": "title",
    "bibauthor": "author",
    "bibauthorfirstname": "given",
    "bibauthorlastname": "family",
    "bibvenue": "venue",
}
_LONGEST_LABEL = 30  # "Supplementary Figure 12 :\n12"


def read_s2orc(record: Json) -> Paper:
    paper_id, content = values.required_id(record, "corpusid"), values.lower_keys(record["content"])
    text = content.get("text")
    if not isinstance(text, str):
        raise BadRecord("no text: `content.text` is missing")
    annotations = Annotations(content.get("annotations"), text)
    entries = annotations.entries("bibentry", _ENTRY_LABELS)
    title = annotations.parts("title", "title")[-1:]  # the first can include running heads
    parts = without_overlaps([*title, *_marked_parts(annotations)], entries)
    pointers = [
        (mark.start, anchor)
        for name in ("figureref", "tableref")
        for mark in annotations.marks(name)
        if (anchor := mark.get("ref_id"))
    ]
    metadata = external_ids(record.get("externalids"))
    metadata.title = values.string(text[title[0].start : title[0].end]) if title else None
    access = values.lower_keys(values.lower_keys(content.get("source")).get("oainfo"))
    metadata.license = values.string(access.get("license"))
    parts = list(_with_unmarked_parts(text, parts, entries, annotations))
    return assemble(paper_id, Content(text, parts, entries, annotations.citations("bibref"), pointers), metadata)


def external_ids(value: object) -> Metadata:
    """The identifiers of any dataset of the Datasets API."""
    ids = values.lower_keys(value)
    return Metadata(
        doi=values.doi(ids.get("doi")),
        pmid=values.pmid(ids.get("pubmed") or ids.get("medline")),
        pmcid=values.pmcid(ids.get("pubmedcentral")),
        arxiv=values.arxiv(ids.get("arxiv")),
    )


def _marked_parts(annotations: Annotations) -> Iterator[Part]:
    yield from annotations.parts("abstract", "abstract")
    yield from annotations.parts("paragraph", "paragraph")
    yield from annotations.parts("formula", "skip")
    figures = annotations.marks("figure")
    starts = [figure.start for figure in figures]
    contents: list[list[Part]] = [[] for _ in figures]
    floats = [*annotations.parts("figurecaption", "caption"), *annotations.parts("table", "table")]
    for part in [*annotations.headings("sectionheader"), *floats]:
        index = bisect_right(starts, part.start) - 1
        if index < 0 or part.start >= figures[index].end:
            yield part
        elif part.kind != "heading":  # which is the figure's label
            contents[index].append(part)
    for figure, parts in zip(figures, contents, strict=True):
        yield from _figure_parts(figure, without_overlaps(parts))


def _figure_parts(figure: Mark, parts: Sequence[Part]) -> Iterator[Part]:
    """The caption, the table, and what else a figure holds beyond its label."""
    anchor, position = figure.get("id"), figure.start
    rest: PartKind = "table" if figure.get("type") == "table" and not parts else "caption"
    for part in parts:
        if position < part.start:
            yield Part(position, part.start, rest if part.start - position > _LONGEST_LABEL else "skip", None, anchor)
        yield Part(part.start, part.end, part.kind, None, anchor)
        position = part.end
    if position < figure.end:
        yield Part(position, figure.end, rest, None, anchor)


def _with_unmarked_parts(
    text: str, parts: Sequence[Part], entries: Sequence[Entry], annotations: Annotations
) -> Iterator[Part]:
    """The text runs: header, body, figures, footnotes and statements, references. What a gap is depends on where."""
    references = entries[0].start if entries else len(text)
    body_start, body_end = _extent_of_body(text, parts, references, annotations)
    taken = [*parts, *(Part(entry.start, entry.end, "skip") for entry in entries)]
    taken.sort(key=attrgetter("start"))
    has_abstract = any(part.kind == "abstract" for part in parts)
    edges = [Part(0, 0, "skip"), *taken, Part(len(text), len(text), "skip")]
    for previous, part in pairwise(edges):
        start, end = previous.end, part.start
        if end - start > 1 and not text[start:end].isspace():
            header_end = max(start, min(end, body_start)) if start < references else end
            abstract = None if has_abstract or end != body_start else unmarked.abstract_at_end(text, start, end)
            yield from unmarked.scrap_parts(text, start, abstract.start if abstract else header_end)
            if abstract:
                yield abstract
            elif header_end < end:
                yield from (unmarked.body_parts if start < body_end else unmarked.tail_parts)(text, header_end, end)
        if part.kind != "skip":
            yield part


def _extent_of_body(text: str, parts: Sequence[Part], references: int, annotations: Annotations) -> tuple[int, int]:
    body = [part for part in parts if part.kind in ("abstract", "heading", "paragraph")]
    if any(part.kind == "paragraph" for part in body):
        return body[0].start, body[-1].end
    end = next((part.start for part in parts if part.kind in ("caption", "table")), references)
    if body and body[0].kind == "abstract":
        return body[0].start, end
    names = ("title", "author", "authoraffiliation", "venue", "publisher")
    return max((mark.end for name in names for mark in annotations.marks(name)), default=0), end
