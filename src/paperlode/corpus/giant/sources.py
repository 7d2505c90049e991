"""Records from CSL-JSON, Crossref JSON and BibTeX files, told apart by content."""

import gzip
import hashlib
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from paperlode.corpus.giant.bibtex import read_bibtex
from paperlode.corpus.giant.records import Record, clean
from paperlode.errors import UsageError

_CSL_TYPE_OF_CROSSREF = {
    "journal-article": "article-journal",
    "proceedings-article": "paper-conference",
    "posted-content": "article",
    **dict.fromkeys(("book-chapter", "book-section", "book-part"), "chapter"),
    **dict.fromkeys(("monograph", "edited-book", "reference-book", "proceedings"), "book"),
    "dissertation": "thesis",
    "reference-entry": "entry-encyclopedia",
    "other": "document",
}
_JSON_START = re.compile(r'\s*(?:\[|\{\s*(?:"|$))')


def read_bibliography(file: BinaryIO, name: str) -> Iterator[Record]:
    """The records of a file, gzip or not. Only JSON Lines is streamed: other files are read whole."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    stream = gzip.open(buffered) if buffered.peek(2).startswith(b"\x1f\x8b") else buffered  # noqa: SIM115
    try:
        for place, item in _items(io.TextIOWrapper(stream, "utf-8-sig"), name):
            yield _record(item, f"{name}, {place}")
    except UnicodeDecodeError as error:
        raise UsageError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UsageError(f"{name} is damaged or cut short ({error}). Copy it again.") from error


def _items(lines: io.TextIOBase, name: str) -> Iterator[tuple[str, Any]]:
    """Each item, after its place in the file."""
    numbered = enumerate(lines, 1)
    number, first = next(((number, line) for number, line in numbered if line.strip()), (0, ""))
    if not _JSON_START.match(first):
        yield from read_bibtex("\n" * (number - 1) + first + lines.read(), name)
        return
    texts = chain([(number, first)], numbered) if _is_json(first) else [(number, first + lines.read())]
    for number, text in texts:
        try:
            items = _unwrap(json.loads(text)) if text.strip() else []
        except json.JSONDecodeError as error:
            line = number + text.rstrip().count("\n", 0, error.pos)
            raise UsageError(f"{name}, line {line}: not valid JSON ({error.msg}). Mend or remove it.") from error
        for index, item in enumerate(items, 1):
            yield f"item {index}" if len(items) > 1 else f"line {number}", item


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except json.JSONDecodeError:
        return False
    return True


def _unwrap(value: Any) -> list[Any]:
    """Crossref's API wraps works in `message`, and both it and its data files wrap lists of them in `items`."""
    if isinstance(value, dict) and (wrapper := next((key for key in ("message", "items") if key in value), None)):
        return _unwrap(value[wrapper])
    return value if isinstance(value, list) else [value]


def _record(item: Any, place: str) -> Record:
    try:
        record = clean(_with_crossref_names(item))
    except (AttributeError, TypeError, LookupError) as error:
        raise UsageError(f"{place} is not a CSL-JSON item or a Crossref work. Check its names and dates.") from error
    record["id"] = record["id"] or record.get("DOI") or hashlib.sha256(repr(record).encode()).hexdigest()[:12]
    return record


def _with_crossref_names(item: dict[str, Any]) -> dict[str, Any]:
    """Crossref's works are CSL-JSON but for a few names."""
    renamed = {
        "container-title-short": item.get("short-container-title") or item.get("journalAbbreviation"),
        "publisher-place": item.get("publisher-location"),
        "page": item.get("article-number"),
        "edition": item.get("edition-number"),
        "issued": item.get("published"),
    }
    containers = item.get("container-title")
    if isinstance(containers, list) and len(containers) == 2:  # a series, then the book
        item = item | {"collection-title": containers[0], "container-title": containers[1]}
    kind = (item.get("type") or "").strip(" .").lower()
    return renamed | item | {"type": _CSL_TYPE_OF_CROSSREF.get(kind, kind)}
