"""Which format a JSON record or a file has, by its content."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Literal

from paperlode.paper import Paper
from paperlode.readers.cord19 import read_cord19
from paperlode.readers.doc2json import PARSES, read_doc2json
from paperlode.readers.pes2o import read_pes2o
from paperlode.readers.s2orc import read_s2orc
from paperlode.readers.s2orc_2019 import read_s2orc_2019
from paperlode.readers.s2orc_2020 import read_s2orc_2020
from paperlode.readers.s2orc_v2 import read_s2orc_v2
from paperlode.readers.streams import start_of_content
from paperlode.readers.values import Json

# The first row with a key that the record has decides.
_READERS: tuple[tuple[tuple[str, ...], Callable[[Json], Paper]], ...] = (
    (("content",), read_s2orc),
    (("body", "bibliography"), read_s2orc_v2),
    (("grobid_parse", "s2_pdf_hash"), read_s2orc_2019),
    (PARSES, read_doc2json),
    (("body_text", "bib_entries", "_pdf_hash"), read_s2orc_2020),
    (("text",), read_pes2o),
)
FULL_TEXT_KEYS = frozenset(key for keys, _ in _READERS for key in keys)
_METADATA_KEYS = frozenset(("s2fieldsofstudy", "year", "venue", "abstract", "has_pdf_parse", "citationcount"))

_RECORD_ON_A_LINE = re.compile(rb'\n\{"[^\n]*\}\r?\n|\n\{"[^\n]{1000}')
_OPENS_A_LIST = re.compile(rb"\s*+\[(?![^\n]*\]\r?\n\s*+[{\[])\s*\{")
_OPENS_A_DOCUMENT = re.compile(rb'\s*+(?:<|\{[^\n]*(?<![}\r])\r?\n\s*")')
_ONE_LINE_DOCUMENT = re.compile(rb'\s*\{\s*"paper_id": ?"[^"]*", ?"(?:header|metadata)":[^\n]*\s*\Z')
# Spreadsheets change the separator, and people add a title above the header.
CORD19_HEADER = re.compile(
    rb"(?P<above>(?:(?![{<\[])[^\n]*\n){0,9}?)(?![{<\[])(?P<header>[^\n]{0,400}cord[_ ]uid[^\n]*)", re.I
)
_NOT_A_PAPER = re.compile(
    r"(?:readme|licen[cs]e|changelog|notice|manifest|checksums?|(?:md5|sha\d*)sums?)(?:\.\w+)?"
    r"|_success|thumbs\.db|desktop\.ini|\..*|.*~"
    r"|.*\.(?:md|rst|md5|sha\d*|crc|log|pdf|png|jpe?g|gif|tiff?|dtd|xsd|py|sh|ipynb|ya?ml|toml|tmp|crdownload)",
    re.IGNORECASE,
)


def reader_for(record: Json) -> Callable[[Json], Paper] | None:
    reader = next((reader for keys, reader in _READERS if not record.keys().isdisjoint(keys)), None)
    return read_cord19 if reader is read_s2orc_2020 and isinstance(record.get("metadata"), dict) else reader


def is_metadata(record: Json) -> bool:
    """A row of `papers`, `abstracts` or the 2020 metadata."""
    keys = record.keys()
    return (
        ("corpusid" in keys or "paper_id" in keys) and keys.isdisjoint(FULL_TEXT_KEYS) and bool(keys & _METADATA_KEYS)
    )


def is_document(content: bytes) -> bool:
    """Whether content that starts like this has to be parsed as a whole, and not line by line."""
    if _OPENS_A_DOCUMENT.match(content):
        return not _RECORD_ON_A_LINE.search(content)  # or else only its first line is bad
    return bool(_OPENS_A_LIST.match(content))


def sniff(head: bytes) -> Literal["lines", "document"]:
    """Whether a raw file, of which these are the first 64 kB, is JSON Lines or a single document."""
    content = start_of_content(head)
    is_one_line_document = _ONE_LINE_DOCUMENT.match(content) and b'"s2_pdf_hash"' not in content
    return "document" if is_one_line_document or is_document(content) else "lines"


def is_paper_file(path: str) -> bool:
    """False for what plainly holds no papers: notes, checksums, pictures, scripts and hidden files."""
    return _NOT_A_PAPER.fullmatch(PurePosixPath(path).name) is None
