"""From a string and its labelled spans to a row of the `bibliography` table."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from paperlode.extractors import Row
from paperlode.references import values
from paperlode.references.identifiers import Identifier, find_identifiers
from paperlode.references.kinds import is_reference, kind_of
from paperlode.references.labeller import Span
from paperlode.references.names import ET_AL, Person, parse_names
from paperlode.schemas.bibliography import BIBLIOGRAPHY

LONGEST = 20_000  # characters. A longer string is no reference, and is not parsed
_EMPTY: Row = dict.fromkeys(BIBLIOGRAPHY.names) | {"is_reference": False}
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("journal", "booktitle", "series", "location", "institution"), values.clean),
    **dict.fromkeys(("volume", "issue", "edition"), values.clean),
    "title": values.title,
    "publisher": values.publisher,
    "date": values.year_of,
    "pages": values.page_range,
    "note": values.remark,
}
_NO_DATES = ("title", "pages", "note", "doi", "arxiv", "url", "marker", "other_id")
_SAME_AUTHORS = re.compile(r"\s*(?:\[\w+\]|\d+\.)?\s*(?:[—―⸺⸻]|[-–_]\s?[-–_]|(?:Idem|Ibid)\b)")
_CLOSERS = frozenset(')]”"»“')


def empty_row(raw: str) -> Row:
    return _EMPTY | {"raw": raw, "authors": [], "editors": [], "spans": []}


def read_fields(
    raw: str, spans: list[Span], identifiers: Iterable[Identifier] = (), authors: Sequence[Person] = ()
) -> Row:
    """The columns that the spans give. Of several spans with one label, the surest gives the value.

    `authors` are those already known, if any.
    """
    row = empty_row(raw)
    row["authors"] += authors
    for identifier in identifiers:
        row[identifier.label] = row[identifier.label] or identifier.value
        spans = _with_identifier(spans, identifier)
    row["spans"] = spans
    scores: dict[str, float] = {}
    for span in spans:
        label, end = span["label"], span["end"]
        text = raw[span["start"] : end]
        if label == "editor" or (label == "author" and not authors):
            _add_people(row, f"{label}s", values.clean(text))
        elif label == "collaboration":
            row["authors"].append({"family": values.clean(text), "given": None})
        elif label in _READERS and span["score"] > scores.get(label, -1):
            if raw[end : end + 1] in _CLOSERS:
                text += values.closing_mark(text, raw[end])
            if value := _READERS[label](text):
                row["year" if label == "date" else label] = value
                scores[label] = span["score"] + 0.2  # a later span must be clearly surer
    return row


def read_printed(raw: str, spans: list[Span]) -> Row:
    row = read_fields(raw, spans, find_identifiers(raw))
    if not row["year"]:
        row["year"] = values.lone_year(raw, [(s["start"], s["end"]) for s in row["spans"] if s["label"] in _NO_DATES])
    return row


def finished(rows: Iterable[Row]) -> Iterator[Row]:
    """Number one list's rows, judge what each is, and give a dash in place of authors those of the row above."""
    above: Row | None = None
    for ordinal, row in enumerate(rows, 1):
        if above and _SAME_AUTHORS.match(row["raw"]) and not row["authors"]:
            row["authors"] = [dict(person) for person in above["authors"]]
        if row["is_reference"] or is_reference(row):
            row["is_reference"], row["kind"] = True, kind_of(row)
        else:
            row = empty_row(row["raw"]) | {"ref_id": row["ref_id"], "cited_paper_id": row["cited_paper_id"]}
        row["ordinal"], row["ref_id"] = ordinal, row["ref_id"] or f"b{ordinal - 1}"
        above = row
        yield row


def _add_people(row: Row, column: str, text: str) -> None:
    text, more = ET_AL.subn("", text)
    row[column] += parse_names(text.strip("—―⸺⸻–-_ "))
    if column == "authors":
        row["et_al"] = bool(more or row["et_al"])


def _with_identifier(spans: list[Span], found: Identifier) -> list[Span]:
    """A rule's identifier replaces what the network saw in its place."""
    start, end = found.start, found.end
    before = [span for span in spans if span["start"] < start and (span["end"] <= start or span["label"] != "url")]
    if before and before[-1]["end"] > start:
        before[-1] = {**before[-1], "end": start}
    after = [span for span in spans if span["start"] >= end]
    return [*before, {"label": found.label, "start": start, "end": end, "score": 1.0}, *after]
