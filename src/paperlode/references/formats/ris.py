"""RIS, as EndNote, Zotero and Mendeley read it."""

from collections.abc import Iterable, Iterator

from paperlode.extractors import Row
from paperlode.references.formats.items import keyed_items, one_line

_TYPES = {
    "article-journal": "JOUR",
    "paper-conference": "CPAPER",
    "chapter": "CHAP",
    "book": "BOOK",
    "thesis": "THES",
    "report": "RPRT",
    "webpage": "ELEC",
    "dataset": "DATA",
    "software": "COMP",
}
_TAGS = {
    "title": "TI",
    "series": "T3",
    "edition": "ET",
    "year": "PY",
    "volume": "VL",
    "issue": "IS",
    "location": "CY",
    "doi": "DO",
    "pmid": "AN",
    "isbn": "SN",
    "url": "UR",
    "note": "N1",
}


def write_ris(rows: Iterable[Row]) -> Iterator[str]:
    for key, row in keyed_items(rows):
        yield "".join(f"{tag}  - {one_line(value)}\n" for tag, value in _lines(key, row) if value) + "ER  - \n\n"


def _lines(key: str, row: Row) -> Iterator[tuple[str, object]]:
    yield "TY", _TYPES.get(row["kind"], "GEN")
    yield "ID", key
    for tag, column in (("AU", "authors"), ("A2", "editors")):
        yield from ((tag, ", ".join(filter(None, (person["family"], person["given"])))) for person in row[column])
    yield "T2", row["journal"] or row["booktitle"]
    yield from zip(("SP", "EP"), (row["pages"] or "").split("-", 1), strict=False)
    yield "PB", row["publisher"] or row["institution"]
    yield from ((tag, row[column]) for column, tag in _TAGS.items())
    if row["arxiv"] and not row["url"]:
        yield "UR", f"https://arxiv.org/abs/{row['arxiv']}"
