"""A paper's bibliography entries as rows, whatever form its source gave them in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from paperlode.extractors import Row
from paperlode.paper import Entry
from paperlode.references.glued_fields import GluedFields
from paperlode.references.kinds import venue_column
from paperlode.references.labeller import Labeller, Span
from paperlode.references.rows import LONGEST, empty_row, finished, read_printed
from paperlode.references.seams import printed_start
from paperlode.references.source_fields import keep_source_fields, own_spans

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_RUN_ON_NAME = re.compile(r"\b[A-Z]{2,}[a-z]{2}")  # "Voci SBondy L", from a source that lost its separators
_SURE = 0.9


@dataclass(slots=True)
class _Reading:
    entry: Entry
    raw: str
    printed_start: int | None = None
    head: GluedFields | None = None
    printed: Row = field(default_factory=dict)


def parse_entries(text: str, entries: Sequence[Entry], labeller: Labeller) -> list[Row]:
    """The network runs twice: on the printed strings, and then on those glued fields that still need it."""
    readings = [_divide(entry, text[entry.start : entry.end]) for entry in entries]
    printed = [reading for reading in readings if reading.printed_start is not None]
    for reading, spans in zip(printed, labeller([each.raw[each.printed_start :] for each in printed]), strict=True):
        _add_printed(reading, spans)
    heads = [reading.head for reading in readings if reading.head and reading.head.needs_network(reading.printed)]
    for head, spans in zip(heads, labeller([head.without_identifiers() for head in heads]), strict=True):
        head.add_labels(spans)
    return list(finished(map(_row, readings)))


def _divide(entry: Entry, raw: str) -> _Reading:
    if len(raw) > LONGEST or entry.form == "fields":
        return _Reading(entry, raw)
    if entry.form == "printed":
        return _Reading(entry, raw, 0)
    start = printed_start(raw, entry.spans)
    if start is not None and not raw[:start].strip(". "):
        return _Reading(entry, raw, start)
    return _Reading(entry, raw, start, GluedFields(raw[:start], entry.spans, (entry.fields or {}).get("identifier")))


def _add_printed(reading: _Reading, spans: list[Span]) -> None:
    start = reading.printed_start or 0
    reading.printed = read_printed(reading.raw[start:], spans)
    reading.printed["raw"] = reading.raw
    for span in reading.printed["spans"]:
        span["start"] += start
        span["end"] += start


def _row(reading: _Reading) -> Row:
    entry, row = reading.entry, reading.printed
    if reading.head and row:
        if entry.spans and any(_RUN_ON_NAME.search(person["family"]) for person in row["authors"]):
            row["authors"] = []  # the glued fields have them whole
        _reconcile(row, reading.head.summary(row))
    elif reading.head:
        row = reading.head.row()
    elif not row:
        row = empty_row(reading.raw)
        row["spans"] = own_spans(entry)
    if entry.fields:
        keep_source_fields(row, entry.fields)
    row["ref_id"], row["cited_paper_id"] = entry.ref_id, entry.cited_paper_id
    return row


def _reconcile(row: Row, head: Row) -> None:
    """The record's title and venue stand, unless the printed string surely shows one of their usual faults."""
    title, venue = head.pop("title", None), head.pop("venue", None)
    if title and title != row["title"] and _is_cut_wrongly(row, title, venue):
        title = venue = None
    row["title"] = title or row["title"]
    for column, value in head.items():
        row[column] = row[column] or value
    column = "booktitle" if row["booktitle"] else "journal"
    if venue and venue != row[column] and not _is_another_field(row, venue):
        row[column if row[column] else venue_column(venue)] = venue


def _is_another_field(row: Row, venue: str) -> bool:
    """Where a work has no venue, S2ORC often takes a subtitle, a publisher or an organisation for one."""
    others = [row["publisher"], row["institution"], row["series"], *(person["family"] for person in row["authors"])]
    is_in_title = not row["volume"] and _key(row["title"] or "").endswith(_key(venue))
    return is_in_title or any(_key(venue) == _key(other) for other in others if other)


def _is_cut_wrongly(row: Row, title: str, venue: str | None) -> bool:
    """The record's title is the book's and not the chapter's, or has swallowed the start of the venue."""
    scores = [span["score"] for span in row["spans"] if span["label"] in ("title", "journal", "booktitle")]
    if len(scores) != 2 or min(scores) < _SURE or not row["title"]:
        return False
    own_title, own_venue = _key(row["title"]), _key(row["journal"] or row["booktitle"] or "")
    both = _key(title + (venue or ""))
    has_swallowed = len(_key(title)) > len(own_title) and (own_title + own_venue).startswith(both)
    return has_swallowed or _key(title) == own_venue


def _key(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).lower()
