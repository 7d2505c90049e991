"""The lists of paragraphs, figures and references that the 2019 and 2020 releases, doc2json and CORD-19 share."""

import html
import re
from typing import Any

from paperlode.paper import Citation, Metadata, Paper
from paperlode.readers import values
from paperlode.readers.annotations import to_marks
from paperlode.readers.builder import Builder, Passage, page_range, people
from paperlode.readers.layout import PartKind
from paperlode.readers.values import Json
from paperlode.references.kinds import venue_column

_ROW_END, _CELL_END, _TAG = re.compile(r"</tr>"), re.compile(r"</t[dh]>"), re.compile(r"<[^<>]*>")


def paper_from_parse(paper_id: str | None, parse: Json, metadata: Metadata, abstract: Any = None) -> Paper:
    """`abstract` is the metadata's, for a parse that has none."""
    builder = Builder()
    builder.add("title", Passage(metadata.title or ""))
    abstract = parse.get("abstract") or abstract
    if isinstance(abstract, str):
        abstract = [{"text": line.strip()} for line in abstract.split(":::")]
    for paragraph in values.mappings(abstract):
        builder.add("abstract", _passage(paragraph))
    _add_sections(builder, parse.get("body_text"), "paragraph")
    for anchor, figure in values.mapping(parse.get("ref_entries")).items():
        _add_float(builder, anchor, values.mapping(figure))
    _add_sections(builder, parse.get("back_matter"), "back_matter")
    for ref_id, entry in values.mapping(parse.get("bib_entries")).items():
        _add_entry(builder, ref_id, values.mapping(entry))
    return builder.finish(paper_id, metadata)


def flat_metadata(row: Json) -> Metadata:
    """From the keys of the 2019 and 2020 releases, of which the others use some."""
    fields = row.get("mag_field_of_study")
    return Metadata(
        doi=values.doi(row.get("doi")),
        pmid=values.pmid(row.get("pubmed_id")),
        pmcid=values.pmcid(row.get("pmc_id")),
        arxiv=values.arxiv(row.get("arxiv_id")),
        title=values.string(row.get("title")),
        year=values.year(row.get("year")),
        venue=values.string(row.get("venue")) or values.string(row.get("journal")),
        fields=values.fields(fields) if isinstance(fields, list) else None,
    )


def _passage(paragraph: Json) -> Passage:
    text = paragraph.get("text")
    citations = [
        Citation(mark.start, mark.end, values.string(span.get("ref_id")))
        for span in values.mappings(paragraph.get("cite_spans"))
        for mark in to_marks([span])
    ]
    anchors = [values.string(span.get("ref_id")) for span in values.mappings(paragraph.get("ref_spans"))]
    return Passage(text if isinstance(text, str) else "", citations, list(filter(None, anchors)))


def _add_sections(builder: Builder, paragraphs: Any, kind: PartKind) -> None:
    current: list[str] = []
    for paragraph in values.mappings(paragraphs):
        path = _section_path(values.string(paragraph.get("section")) or "")
        if path and path != current:
            for depth, heading in enumerate(path, 1):
                if depth == len(path):
                    builder.add("heading", Passage(heading), number=values.string(paragraph.get("sec_num")))
                elif path[:depth] != current[:depth]:
                    builder.add("heading", Passage(heading))
            current = path
        elif not path and kind == "back_matter":
            builder.end_section()
            current = []
        builder.add(kind, _passage(paragraph))
    builder.end_section()


def _section_path(section: str) -> list[str]:
    """CORD-19 writes "Participants ::: Methods", and doc2json "Methods::Participants"."""
    path = section.split(":::")[::-1] if ":::" in section else section.split("::")
    return list(filter(None, map(str.strip, path)))


def _add_float(builder: Builder, anchor: str, figure: Json) -> None:
    kind = figure.get("type_str") or figure.get("type")
    if kind in ("section", "equation"):  # parses of LaTeX list these too
        return
    builder.add("back_matter" if kind == "footnote" else "caption", _passage(figure), anchor=anchor)
    if cells := values.string(figure.get("content")) or values.string(figure.get("html")):
        rows = _TAG.sub("", _CELL_END.sub("\t", _ROW_END.sub("\n", cells)))
        builder.add("table", Passage(html.unescape(rows).strip()), anchor=anchor)


def _add_entry(builder: Builder, ref_id: str, entry: Json) -> None:
    ids = {kind: _first(found) for kind, found in values.lower_keys(entry.get("other_ids")).items()}
    venue = values.string(entry.get("venue"))
    fields = {
        "authors": people(map(_family_and_given, values.mappings(entry.get("authors")))),
        "title": values.string(entry.get("title")),
        venue_column(venue or ""): venue,
        "year": values.year(entry.get("year")),
        "volume": values.string(entry.get("volume")),
        "issue": values.string(entry.get("issue") or entry.get("issn")),  # `issn` holds the issue number
        "pages": page_range(entry.get("pages")),
        "doi": values.doi(ids.get("doi")),
        "arxiv": values.arxiv(ids.get("arxiv")),
        "pmid": values.pmid(ids.get("pmid") or ids.get("pubmed")),
        "url": values.string(_first(entry.get("urls"))),
    }
    cited = values.string(_first(entry.get("link") or entry.get("links")))
    builder.add_entry(ref_id, values.string(entry.get("raw_text")), fields, cited)


def _family_and_given(author: Json) -> tuple[str | None, str | None]:
    middle = author.get("middle")
    given = map(values.string, [author.get("first"), *(middle if isinstance(middle, list) else [middle])])
    return values.string(author.get("last")), " ".join(filter(None, given)) or None


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value
