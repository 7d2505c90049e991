"""BibTeX and BibLaTeX entries as CSL-JSON items."""

import logging
import re
from collections.abc import Iterator
from typing import Any

import bibtexparser
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from pylatexenc.latex2text import LatexNodes2Text

from paperlode.errors import UsageError

_TYPES = {
    "article": "article-journal",
    "book": "book",
    "proceedings": "book",
    "booklet": "book",
    "online": "webpage",
    "inproceedings": "paper-conference",
    "conference": "paper-conference",
    "unpublished": "manuscript",
    "incollection": "chapter",
    "inbook": "chapter",
    "techreport": "report",
    "report": "report",
    "manual": "report",
    **dict.fromkeys(("phdthesis", "mastersthesis", "thesis"), "thesis"),
}
_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis", "techreport": "Technical report"}
_VARIABLES = {
    **dict.fromkeys(("journal", "journaltitle", "booktitle"), "container-title"),
    **dict.fromkeys(("organization", "institution", "school", "publisher"), "publisher"),
    "address": "publisher-place",
    "location": "publisher-place",
    "series": "collection-title",
    "type": "genre",
    "title": "title",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "edition": "edition",
}
_VERBATIM = ("doi", "url", "isbn", "issn", "pmid")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LATEX = LatexNodes2Text()


def read_bibtex(text: str, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each entry's place in the file, and its item. Of entries with one key, the first counts, as in BibTeX."""
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # what it warns of is raised below
    library = bibtexparser.parse_string(text)
    for block in library.failed_blocks:
        if not isinstance(block, bibtexparser.model.DuplicateBlockKeyBlock):
            raise UsageError(
                f"{name}, line {block.start_line + 1}: this BibTeX entry cannot be read. "
                "Check its braces and commas, and that no field is given twice."
            )
    if not library.entries:
        raise UsageError(f"{name} holds no CSL-JSON, Crossref JSON or BibTeX records.")
    fields = {entry.key: {field.key.lower(): str(field.value) for field in entry.fields} for entry in library.entries}
    for entry in library.entries:
        own = fields[entry.key]
        parent = fields.get(own.get("crossref", ""), {})
        inherited = {"booktitle": parent.get("title", "")} | parent if parent else {}
        yield f"line {entry.start_line + 1}", _item(entry.key, entry.entry_type.lower(), inherited | own)


def _item(key: str, kind: str, fields: dict[str, str]) -> dict[str, Any]:
    item: dict[str, Any] = {"id": key, "type": _TYPES.get(kind, "document"), "genre": _GENRES.get(kind)}
    item |= {variable: _decode(fields[field]) for field, variable in _VARIABLES.items() if fields.get(field)}
    item |= {field.upper(): re.sub(r"\\url|[\\{}]", "", fields[field]) for field in _VERBATIM if field in fields}
    item.setdefault("issue" if kind == "article" else "number", _decode(fields.get("number", "")))
    for role in ("author", "editor"):
        item[role] = [_name(name) for name in split_multiple_persons_names(fields.get(role, "")) if name != "others"]
    month = fields.get("month", "").lower()[:3]
    month = str(_MONTHS.index(month) + 1) if month in _MONTHS else month
    item["issued"] = {"raw": fields.get("date") or f"{fields.get('year')}-{month}"}
    return item


def _name(written: str) -> dict[str, str]:
    name = parse_single_name_into_parts(written, strict=False)
    parts = {"given": name.first, "non-dropping-particle": name.von, "family": name.last, "suffix": name.jr}
    return {part: _decode(" ".join(words)) for part, words in parts.items()}


def _decode(latex: str) -> str:
    # Unescaped & and % are common in real files, and mean themselves.
    return str(_LATEX.latex_to_text(re.sub(r"(?<!\\)([&%])", r"\\\1", latex)))
