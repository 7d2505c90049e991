"""CSL-JSON, as Zotero, Pandoc and citeproc read it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from paperlode.extractors import Row
from paperlode.references.formats.items import keyed_items

_VARIABLES = {
    "title": "title",
    "series": "collection-title",
    "edition": "edition",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "location": "publisher-place",
    "doi": "DOI",
    "pmid": "PMID",
    "isbn": "ISBN",
    "url": "URL",
    "note": "note",
}


def write_csl(rows: Iterable[Row]) -> Iterator[str]:
    yield "["
    for count, (key, row) in enumerate(keyed_items(rows)):
        yield (",\n" if count else "\n") + json.dumps(_item(key, row), ensure_ascii=False)
    yield "\n]\n"


def _item(key: str, row: Row) -> dict[str, Any]:
    item = {
        "id": key,
        "type": row["kind"] or "document",
        "author": [_name(person) for person in row["authors"]],
        "editor": [_name(person) for person in row["editors"]],
        "issued": row["year"] and {"date-parts": [[row["year"]]]},
        "container-title": row["journal"] or row["booktitle"],
        "publisher": row["publisher"] or row["institution"],
        "archive": row["arxiv"] and "arXiv",
        "archive_location": row["arxiv"],
        **{variable: row[column] for column, variable in _VARIABLES.items()},
    }
    return {variable: value for variable, value in item.items() if value}


def _name(person: dict[str, str]) -> dict[str, str]:
    return dict(person) if person["given"] else {"literal": person["family"]}
