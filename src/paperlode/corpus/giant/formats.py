"""The files that synthetic strings are written to."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from paperlode.corpus.parquet import REFERENCES, write_parquet
from paperlode.training.span_files import Example, as_row, write_examples

SUFFIXES = {"parquet": ".parquet", "jsonl": ".jsonl.gz", "giant": ".csv", "grobid": ".references.tei.xml"}
_FORMULA_START = re.compile("^[=+@-]")  # escaped as XML, so that a spreadsheet takes it for text
# GIANT names its tags after CSL variables.
_GIANT_TAGS = {
    "journal": "container-title",
    "booktitle": "container-title",
    "series": "collection-title",
    "date": "issued",
    "pages": "page",
    "institution": "publisher",
    "location": "publisher-place",
    "note": "genre",
    "other_id": "number",
    "arxiv": "number",
    "marker": "citation-number",
    **{label: label.upper() for label in ("doi", "pmid", "isbn", "issn", "url")},
}
_GROBID_TAGS = {
    "title": 'title level="a"',
    "journal": 'title level="j"',
    "booktitle": 'title level="m"',
    "series": 'title level="s"',
    "location": "pubPlace",
    "institution": "orgName",
    "url": 'ptr type="web"',
    "volume": 'biblScope unit="volume"',
    "issue": 'biblScope unit="issue"',
    "pages": 'biblScope unit="page"',
    "note": 'note type="report"',
    "edition": "note",
    "other_id": "idno",
    "arxiv": 'idno type="arXiv"',
    **{label: f'idno type="{label.upper()}"' for label in ("doi", "pmid", "isbn", "issn")},
    "marker": "label",
}
_GROBID_MONOGRAPH_TAGS = _GROBID_TAGS | {"title": 'title level="m"'}
_TEI_START = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0">\n<text><back><listBibl>\n'
)
_TEI_END = "</listBibl></back></text>\n</TEI>\n"


def write_strings(examples: Sequence[Example], format: str, path: Path) -> None:
    writers = {"parquet": _write_parquet, "jsonl": write_examples, "giant": _write_giant, "grobid": _write_grobid}
    writers[format](path, examples)


def _write_parquet(path: Path, examples: Sequence[Example]) -> None:
    write_parquet(path, (as_row(each) | {"type": each.extra["record"]["type"]} for each in examples), REFERENCES)


def _write_giant(path: Path, examples: Sequence[Example]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("doi", "articleType", "citationStyle", "citationStringAnnotated"))
        for example in examples:
            record = example.extra["record"]
            cells = (record.get("DOI", ""), record["type"], example.extra["style"] or "", _tagged(example, _GIANT_TAGS))
            writer.writerow(_FORMULA_START.sub(lambda sign: f"&#{ord(sign[0])};", cell) for cell in cells)


def _write_grobid(path: Path, examples: Sequence[Example]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(_TEI_START)
        for example in examples:
            is_monograph = example.extra["record"]["type"] in ("book", "thesis", "report")
            file.write(f"<bibl>{_tagged(example, _GROBID_MONOGRAPH_TAGS if is_monograph else _GROBID_TAGS)}</bibl>\n")
        file.write(_TEI_END)


def _tagged(example: Example, tags: dict[str, str]) -> str:
    """The text as XML. A label that `tags` lacks is its own tag."""
    pieces, done = [], 0
    for span in example.spans:
        tag = tags.get(span.label, span.label)
        before, value = escape(example.text[done : span.start]), escape(example.text[span.start : span.end])
        pieces.append(f"{before}<{tag}>{value}</{tag.split()[0]}>")
        done = span.end
    return "".join(pieces) + escape(example.text[done:])
