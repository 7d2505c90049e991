"""One text, put together from a source that keeps its paragraphs and references apart."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from paperlode.paper import Citation, Entry, Metadata, Paper, Span
from paperlode.readers import values
from paperlode.readers.assembly import Content, assemble
from paperlode.readers.layout import Part, PartKind, Pointer

_SEPARATOR = "\n\n"


class Passage(NamedTuple):
    """Text with its citations, and the ids of the figures, tables and footnotes that it refers to."""

    text: str
    citations: Sequence[Citation] = ()
    anchors: Sequence[str] = ()


class Builder:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._length = 0
        self._parts: list[Part] = []
        self._entries: list[Entry] = []
        self._citations: list[Citation] = []
        self._pointers: list[Pointer] = []

    def add(self, kind: PartKind, passage: Passage, *, number: str | None = None, anchor: str | None = None) -> None:
        if not passage.text.strip():
            return
        start, end = self._append(passage.text)
        self._parts.append(Part(start, end, kind, number, anchor))
        self._pointers += [(start + len(passage.text) // 2, target) for target in passage.anchors]
        clamped = (Citation(start + max(a, 0), min(start + b, end), ref_id) for a, b, ref_id in passage.citations)
        self._citations += [citation for citation in clamped if citation.start < citation.end]

    def end_section(self) -> None:
        self._parts.append(Part(self._length, self._length, "section_end"))

    def add_entry(self, ref_id: str, printed: str | None, fields: dict[str, Any], cited: str | None = None) -> None:
        """Without the printed string, the entry's text is made from its fields."""
        fields = {name: value for name, value in fields.items() if value}
        text, spans = (printed, []) if printed else _written_out(fields)
        if text:
            start, end = self._append(text)
            self._entries.append(Entry(ref_id, start, end, "printed" if printed else "fields", spans, fields, cited))

    def finish(self, paper_id: str | None, metadata: Metadata) -> Paper:
        content = Content(_SEPARATOR.join(self._texts), self._parts, self._entries, self._citations, self._pointers)
        return assemble(paper_id, content, metadata)

    def _append(self, text: str) -> tuple[int, int]:
        start = self._length + len(_SEPARATOR) if self._texts else 0
        self._texts.append(text)
        self._length = start + len(text)
        return start, self._length


def people(names: Iterable[tuple[str | None, str | None]]) -> list[dict[str, str | None]]:
    """From pairs of family and given name."""
    return [{"family": family or given, "given": family and given} for family, given in names if family or given]


def page_range(*pages: Any) -> str | None:
    return "-".join(dict.fromkeys(filter(None, map(values.string, pages)))).replace("--", "-").replace("–", "-") or None


def _written_out(fields: dict[str, Any]) -> tuple[str, list[Span]]:
    text, spans = "", []
    for piece, label in _pieces(fields):
        if label:
            spans.append(Span(len(text), len(text) + len(piece), label))
        text += piece.removeprefix(".") if text.endswith((".", "?")) and not label else piece
    return text.rstrip(" ,"), spans


def _pieces(fields: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    """Ada Lovelace, Alan Turing. 1950. Title. Venue, 12(3), 45-67. Publisher. doi:10.1000/x"""
    authors = fields.get("authors", ())
    for count, author in enumerate(authors, 1):
        yield " ".join(filter(None, (author["given"], author["family"]))), "author"
        yield (", " if count < len(authors) else ". "), None
    venue = fields.get("journal") or fields.get("booktitle")
    issue = f"({fields['issue']})" if "issue" in fields else ""
    place = ", ".join(filter(None, (fields.get("volume", "") + issue, fields.get("pages"))))
    for value, label, separator in (
        (fields.get("year"), None, ". "),
        (fields.get("title"), "title", ". "),
        (venue, "venue", ", " if place else ". "),
        (place, None, ". "),
        (fields.get("publisher"), None, ". "),
    ):
        if value:
            yield str(value), label
            yield separator, None
    for name, prefix in (("doi", "doi:"), ("arxiv", "arXiv:"), ("pmid", "PMID: "), ("url", "")):
        if name in fields:
            yield f"{prefix}{fields[name]} ", None
