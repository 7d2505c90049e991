"""What a source has already parsed of an entry. It wins over what is read from the entry's text."""

from collections.abc import Mapping
from typing import Any

from paperlode.extractors import Row
from paperlode.paper import Entry
from paperlode.references import values
from paperlode.references.identifiers import LABELS, find_identifiers
from paperlode.references.labeller import Span

_TEXTS = ("title", "journal", "booktitle", "series", "volume", "issue", "pages", "publisher", "location", "note")
_CUES = {"identifier": "", "doi": "", "arxiv": "arXiv:", "pmid": "PMID:", "isbn": "ISBN ", "url": ""}


def keep_source_fields(row: Row, fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        if name in _CUES:
            _keep_identifier(row, name, str(value))
        elif name in _TEXTS:
            row[name] = values.clean(str(value)) or row[name]
        elif name in ("authors", "editors"):
            row[name] = [dict(person) for person in value]
        elif name == "year":
            row[name] = values.year_of(str(value)) or row[name]
    if "pages" in fields and row["pages"]:
        row["pages"] = values.page_range(row["pages"])
    for kept, other in (("journal", "booktitle"), ("booktitle", "journal")):
        if kept in fields and other not in fields:
            row[other] = None
    row["is_reference"] = len(fields.keys() & {"authors", "title", "year", "journal", "booktitle"}) > 1


def own_spans(entry: Entry) -> list[Span]:
    """The spans of an entry whose text a reader made from its fields."""
    venue = "journal" if "journal" in (entry.fields or {}) else "booktitle"
    spans: list[Span] = []
    for start, end, label in entry.spans:
        if label == "author" and spans and spans[-1]["label"] == "author":
            spans[-1]["end"] = end
        elif label in ("author", "title", "venue"):
            spans.append({"label": venue if label == "venue" else label, "start": start, "end": end, "score": 1.0})
    return spans


def _keep_identifier(row: Row, name: str, written: str) -> None:
    found = find_identifiers(_CUES[name] + written)
    for label in LABELS:
        row[label] = next((each.value for each in found if each.label == label), row[label])
    if name == "url" and not found:
        row["url"] = written
