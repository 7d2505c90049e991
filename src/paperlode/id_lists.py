"""A user's list of papers: one id a line, or a spreadsheet with a column of ids."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from paperlode.errors import UsageError
from paperlode.paper import Paper
from paperlode.readers import values
from paperlode.spreadsheets import column_names, header_key, parse_table, read_text

# A key is a column of `papers` in lower case, after a prefix where its values could be taken for another column's.
KEY_PREFIXES = {"paper_id": "", "doi": "", "pmcid": "", "pmid": "pmid:"}

_ID_HEADERS = column_names(
    {
        "paper_id": ("corpus id", "corpus ids", "paper ids", "s2 id", "s2 corpus id"),
        "doi": ("dois",),
        "pmcid": ("pmcids", "pmc", "pubmed central", "pubmed central id"),
        "pmid": ("pmids", "pubmed", "pubmed id"),
    }
)
# These count only when no header is plainer: beside a DOI, "ID" is more often the number of the row.
_VAGUE_HEADERS = (("doi", r"(.*[\W_])?dois?([\W_].*)?|di"), ("paper_id", "ids?|identifiers?"), ("doi", "url|link"))
_LINES_ABOVE_IDS = 50
_NO_ID = re.compile(r"\W*(n\W?a|nan|none|null|no doi|unknown)?\W*|#.*!", re.IGNORECASE)
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d[.,]\d+E\d+", re.IGNORECASE)
_NUMBER = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3})+|\d+)(?:[.,]00?)?")
_LABELLED = {
    "paper_id": re.compile(r"corpus[ _]?id\W{0,3}(\d+)/?$", re.IGNORECASE),
    "pmcid": re.compile(r"\bPMC(?:ID)?[: ]{0,2}(\d+)(?:[v.]\d+)?/?$", re.IGNORECASE),
    "pmid": re.compile(r"(?:\bPMID\W{0,2}|pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)(\d+)/?$", re.IGNORECASE),
}
_SEPARATOR = re.compile(r"[,\t|]|;(?!2-)")  # Wiley's old DOIs end in ";2-X"


class ListedPaper(NamedTuple):
    line: int
    keys: tuple[str, ...]  # none, when the row's id is blank
    cells: dict[str, str]  # of the columns that were asked for


@functools.cache
def read_ids(path: Path) -> frozenset[str]:
    return frozenset(key for listed in read_id_list(path) for key in listed.keys)


def paper_keys(paper: Paper) -> set[str]:
    """The ids under which a list may name the paper, as `read_ids` spells them."""
    ids = {name: paper.id if name == "paper_id" else getattr(paper.metadata, name) for name in KEY_PREFIXES}
    return {KEY_PREFIXES[name] + value.lower() for name, value in ids.items() if value}


def read_id_list(path: Path, columns: Sequence[str] = ()) -> list[ListedPaper]:
    """The rows of the list, each with its ids and its cells in `columns`."""
    text = read_text(path)
    headers, id_columns = _find_header(text)
    if missing := [name for name in columns if header_key(name) not in header_key("".join(headers))]:
        remedy = f"It has: {', '.join(headers)}" if headers else "Add a header row that calls the ids DOI or corpus id"
        raise UsageError(f"{path} has no column {missing[0]!r}. {remedy}.")
    papers = list(_table_rows(text, path, id_columns, columns) if id_columns else _plain_rows(text, path))
    if not any(listed.keys for listed in papers):
        raise UsageError(f"{path} lists no paper. Give one corpus id, DOI or PMC id a line, or a column named DOI.")
    return papers


def _find_header(text: str) -> tuple[list[str], dict[str, str]]:
    """The header's cells, and for each that heads ids, their kind. Of a title and a header, the header is wider."""
    lines = text.split("\n", _LINES_ABOVE_IDS)[:_LINES_ABOVE_IDS]
    rows = [[cell for each in _SEPARATOR.split(line) if (cell := each.strip().strip('"').strip())] for line in lines]
    rows = [row for row in rows if row and not row[0].startswith("# ") and not any(map(_is_id, row))]
    headers = [(row, id_columns) for row in reversed(rows) if (id_columns := _id_columns(row))]
    return max(headers, key=lambda header: len(header[0]), default=([], {}))


def _id_columns(row: list[str]) -> dict[str, str]:
    plain = {cell: _ID_HEADERS[header_key(cell)] for cell in row if header_key(cell) in _ID_HEADERS}
    vague = ({cell: kind} for kind, pattern in _VAGUE_HEADERS for cell in row if re.fullmatch(pattern, cell.lower()))
    return plain or next(vague, {})


def _table_rows(text: str, path: Path, id_columns: dict[str, str], columns: Sequence[str]) -> Iterator[ListedPaper]:
    names = {header_key(name): name for name in (*columns, *id_columns)}
    for line, row in parse_table(text, str(path), dict.fromkeys(names.values(), ()), names.values()):
        keys = (_key(row[header], kind, f"{path}, line {line}") for header, kind in id_columns.items())
        yield ListedPaper(line, tuple(filter(None, keys)), {name: row[names[header_key(name)]] for name in columns})


def _plain_rows(text: str, path: Path) -> Iterator[ListedPaper]:
    has_begun = False
    for line, written in enumerate(text.split("\n"), 1):
        cell, where = written.strip(' \t,;|"\xa0'), f"{path}, line {line}"
        has_begun = has_begun or (not cell.startswith("#") and any(map(_is_id, _SEPARATOR.split(cell))))
        if not has_begun or cell.startswith("#") or _NO_ID.fullmatch(cell):
            continue
        is_number = (_NUMBER.fullmatch(cell) and ("," not in cell or '"' in written)) or _ROUNDED.fullmatch(cell)
        if not is_number and (_SEPARATOR.search(cell) or not _is_id(cell)):
            raise UsageError(
                f"{where}: {cell[:80]!r} is not one id. Give one corpus id, DOI or PMC id a line, "
                "or add a header row that calls their column DOI, corpus id or PMC id."
            )
        yield ListedPaper(line, (_key(cell, "paper_id", where),), {})


def _is_id(cell: str) -> bool:
    """Any word with a digit may be one, since some formats name a paper by a hash."""
    is_known = values.doi(unquote(cell)) or any(pattern.search(cell) for pattern in _LABELLED.values())
    is_word = re.fullmatch(r"(?=.*\d)[\w.:/+-]+", cell.strip()) and header_key(cell) not in _ID_HEADERS
    return bool(is_known or is_word or _NUMBER.fullmatch(cell))


def _key(cell: str, kind: str, where: str) -> str:
    """The id in its one spelling, or "". `kind` says what a bare number is."""
    cell = (
        unicodedata.normalize("NFKC", cell).lstrip("'=").strip('"')
    )  # how spreadsheets are told to keep a number as text
    if _ROUNDED.fullmatch(cell):
        raise UsageError(
            f"{where}: a spreadsheet has rounded an id to {cell}. Format the column as text and enter the ids again."
        )
    if doi := _doi(cell, where):
        return doi
    for labelled_kind, pattern in _LABELLED.items():
        if found := pattern.search(cell):
            return _number_key(found[1], labelled_kind)
    if number := _NUMBER.fullmatch(cell):
        return _number_key(re.sub(r"\D", "", number[1]), kind)
    return "" if _NO_ID.fullmatch(cell) else cell.lower()


def _number_key(digits: str, kind: str) -> str:
    """A number in a column of DOIs gets a key that no paper has."""
    return {"pmcid": "pmc", "doi": "doi:"}.get(kind, KEY_PREFIXES[kind]) + digits


def _doi(cell: str, where: str) -> str | None:
    if len(re.findall(r"(?<![\w.])10\.\d{4,9}/", cell)) > 1:
        raise UsageError(f"{where}: {cell[:80]!r} holds several DOIs. Give each a line of its own.")
    doi = values.doi(unquote(re.split(r"[?#]", cell)[0]) if "://" in cell else cell)
    return doi and doi.rstrip(".,;/")
