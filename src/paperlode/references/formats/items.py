"""What the formats of reference managers have in common: a key for each item, and values on one line."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from paperlode.extractors import Row
from paperlode.references.rows import empty_row


def keyed_items(rows: Iterable[Row]) -> Iterator[tuple[str, Row]]:
    """Each row with every column, under a key such as `lovelace1843` that no other in the file has."""
    seen: Counter[str] = Counter()
    for row in rows:
        item = empty_row("") | {name: value for name, value in row.items() if value}
        if not (item["title"] or item["journal"] or item["booktitle"]):
            item["note"] = item["raw"]  # too little was read for the item to be recognised without its text
        key = _key(item)
        seen[key] += 1
        yield key if seen[key] == 1 else f"{key}-{seen[key]}", item


def one_line(value: object) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", str(value)).split())


def _key(item: Row) -> str:
    family = next((person["family"] for person in item["authors"] or item["editors"]), None) or ""
    letters = re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", family).lower())
    return f"{letters[:24] or 'ref'}{item['year'] or ''}"
