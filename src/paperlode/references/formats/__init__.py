"""Rows of the `bibliography` table as the files that reference managers read. Each writer streams pieces of text."""

from collections.abc import Callable, Iterable, Iterator

from paperlode.extractors import Row
from paperlode.references.formats.bibtex import write_bibtex
from paperlode.references.formats.csl import write_csl
from paperlode.references.formats.json_lines import write_json_lines
from paperlode.references.formats.ris import write_ris

WRITERS: dict[str, Callable[[Iterable[Row]], Iterator[str]]] = {
    "jsonl": write_json_lines,
    "csl": write_csl,
    "bibtex": write_bibtex,
    "ris": write_ris,
}
