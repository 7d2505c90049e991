"""BibTeX in UTF-8. Text from a paper is escaped, so that it never becomes a TeX command."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from paperlode.extractors import Row
from paperlode.references.formats.items import keyed_items, one_line

_TYPES = {
    "article-journal": "article",
    "paper-conference": "inproceedings",
    "chapter": "incollection",
    "book": "book",
    "thesis": "phdthesis",
    "report": "techreport",
}
_SAME_NAME = (
    "title",
    "journal",
    "booktitle",
    "series",
    "edition",
    "year",
    "volume",
    "publisher",
    "isbn",
    "pmid",
    "note",
)
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    | {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def write_bibtex(rows: Iterable[Row]) -> Iterator[str]:
    for key, row in keyed_items(rows):
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in _fields(row).items() if value)
        yield f"@{_type(row)}{{{key},\n{lines}}}\n\n"


def _type(row: Row) -> str:
    is_masters = row["kind"] == "thesis" and re.search(r"(?i)master|\bm\.? ?(?:sc?|a)\b", row["note"] or "")
    return "mastersthesis" if is_masters else _TYPES.get(row["kind"], "misc")


def _fields(row: Row) -> dict[str, str]:
    authors = [_name(person) for person in row["authors"]]
    return {
        "author": " and ".join([*authors, "others"] if authors and row["et_al"] else authors),
        "editor": " and ".join(map(_name, row["editors"])),
        **{name: _text(row[name]) for name in _SAME_NAME},
        "number": _text(row["issue"]),
        "pages": re.sub("-+", "--", _text(row["pages"])),
        "address": _text(row["location"]),
        "school" if row["kind"] == "thesis" else "institution": _text(row["institution"]),
        "doi": _verbatim(row["doi"]),
        "eprint": _verbatim(row["arxiv"]),
        "archiveprefix": "arXiv" if row["arxiv"] else "",
        "url": _verbatim(row["url"]),
    }


def _name(person: dict[str, str]) -> str:
    """Braces keep an organisation, or a part with a comma or "and" in it, from being split."""
    family, given = _text(person["family"]), _text(person["given"])
    if not given:
        return family if family.isalpha() and family.lower() != "and" else f"{{{family}}}"
    return ", ".join(f"{{{part}}}" if re.search(r"(?i),|\band\b", part) else part for part in (family, given))


def _text(value: object) -> str:
    return one_line(value or "").translate(_ESCAPES)


def _verbatim(value: str | None) -> str:
    """Styles print these fields unescaped, so what TeX would act on is percent-encoded."""
    return re.sub(r"[{}\\^]", lambda mark: quote(mark[0]), one_line(value or ""))
