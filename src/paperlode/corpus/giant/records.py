"""Bibliographic records: CSL-JSON items, reduced to the variables that have a label."""

import html
import re
from typing import Any

from paperlode.corpus.giant.marks import MARKS

Record = dict[str, Any]

_NAME_LABELS = {"author": "author", "editor": "editor", "translator": "editor"}
_TEXT_LABELS = {
    "title": "title",
    "container-title": "booktitle",
    "container-title-short": "booktitle",
    "collection-title": "series",
    "collection-number": "volume",
    "volume": "volume",
    "issue": "issue",
    "page": "pages",
    "publisher": "publisher",
    "publisher-place": "location",
    "genre": "note",
    "number": "other_id",
    "edition": "edition",
    "DOI": "doi",
    "PMID": "pmid",
    "ISBN": "isbn",
    "ISSN": "issn",
    "URL": "url",
}
_LABELS = {
    **_NAME_LABELS,
    **_TEXT_LABELS,
    "issued": "date",
    "title-short": "title",
    "page-first": "pages",
    "citation-number": "marker",
}
_ARTICLE_LABELS = _LABELS | {"container-title": "journal", "container-title-short": "journal"}
_INSTITUTIONAL_LABELS = _LABELS | {"publisher": "institution"}
_NAME_PARTS = ("family", "given", "literal", "suffix", "dropping-particle", "non-dropping-particle")
_MARKUP = re.compile(f"</?(?:i|b|em|strong|sub|sup|scp|sc|span|tt|u|mml:\\w+)\\b[^<>]*>|[{MARKS}\0-\b\x0e-\x1b]")


def labels_of(record: Record) -> dict[str, str]:
    """The label of each CSL variable, which depends on the kind of work."""
    if record["type"].startswith(("article", "review")):
        return _ARTICLE_LABELS
    return _INSTITUTIONAL_LABELS if record["type"] in ("thesis", "report") else _LABELS


def clean(item: dict[str, Any]) -> Record:
    """A CSL-JSON item without markup, empty values, and variables that would be printed without a label."""
    record: Record = {variable: _plain(item.get(variable)) for variable in ("id", *_TEXT_LABELS, "language")}
    record["type"] = _plain(item.get("type")) or "document"
    record["page"] = re.sub(r" ?[-–]+ ?", "-", record["page"])
    record |= {role: list(filter(None, map(_name, item.get(role) or ()))) for role in _NAME_LABELS}
    record["issued"] = _date(item.get("issued") or {})
    return {variable: value for variable, value in record.items() if value or variable == "id"}


def _plain(value: Any) -> str:
    if isinstance(value, list):  # Crossref gives titles and identifiers as lists
        value = value[0] if value else None
    return "" if value is None else " ".join(_MARKUP.sub("", html.unescape(str(value))).split())


def _name(name: dict[str, Any]) -> dict[str, str]:
    parts = {part: text for part in _NAME_PARTS if (text := _plain(name.get(part)))}
    if "family" in parts and "literal" not in parts:
        return parts
    whole = parts.get("literal") or _plain(name.get("name")) or parts.get("given")
    return {"literal": whole} if whole else {}


def _date(date: dict[str, Any]) -> dict[str, list[list[int]]] | None:
    written = (date.get("date-parts") or [[]])[0] or [date.get("raw") or date.get("literal")]
    found = re.search(r"(\d{4})(?:-(1[0-2]|0?[1-9])\b(?:-(\d\d?))?)?", "-".join(map(str, written)))
    return {"date-parts": [[int(part) for part in found.groups() if part]]} if found else None
