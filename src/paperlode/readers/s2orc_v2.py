"""The Datasets API's `s2orc_v2`. The paper's text is its title, body and bibliography, with a blank line between."""

from collections.abc import Iterator, Sequence

from paperlode.paper import Paper
from paperlode.readers import unmarked, values
from paperlode.readers.annotations import Annotations
from paperlode.readers.assembly import Content, assemble
from paperlode.readers.layout import Part, without_overlaps
from paperlode.readers.s2orc import external_ids
from paperlode.readers.values import BadRecord, Json

_ENTRY_LABELS = {
    "bib_title": "title",
    "bib_author_first_name": "given",
    "bib_author_last_name": "family",
    "bib_venue": "venue",
}


def read_s2orc_v2(record: Json) -> Paper:
    paper_id = values.required_id(record, "corpusid")
    body, bibliography = values.mapping(record.get("body")), values.mapping(record.get("bibliography"))
    if not any(isinstance(part.get("text"), str) for part in (body, bibliography)):
        raise BadRecord("no text: `body.text` is missing")
    access = values.lower_keys(record.get("openaccessinfo"))
    metadata = external_ids(access.get("externalids"))
    metadata.title, metadata.license = values.string(record.get("title")), values.string(access.get("license"))

    title = f"{metadata.title}\n\n" if metadata.title else ""
    body_text, back_text = (text if isinstance(text := part.get("text"), str) else "" for part in (body, bibliography))
    text = f"{title}{body_text}\n\n{back_text}" if back_text else title + body_text
    back_start = len(text) - len(back_text)
    annotations = Annotations(body.get("annotations"), body_text, len(title))
    entries = Annotations(bibliography.get("annotations"), back_text, back_start).entries("bib_entry", _ENTRY_LABELS)
    marked = without_overlaps([*annotations.headings("section_header"), *annotations.parts("paragraph", "paragraph")])
    parts = [
        Part(0, len(title), "title"),
        *_with_unmarked_parts(text, marked, len(title), back_start),
        *unmarked.tail_parts(text, back_start, entries[0].start if entries else len(text)),
    ]
    return assemble(paper_id, Content(text, parts, entries, annotations.citations("bib_ref")), metadata)


def _with_unmarked_parts(text: str, parts: Sequence[Part], start: int, end: int) -> Iterator[Part]:
    for part in [*parts, Part(end, end, "skip")]:
        if part.start - start > 1 and not text[start : part.start].isspace():
            yield from unmarked.body_parts(text, start, part.start)
        yield part
        start = part.end
