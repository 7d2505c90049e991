"""The table of parsed references."""

import pyarrow as pa

from paperlode.schemas.table import BOOLEAN, INTEGER, NUMBER, PAPER_ID, TEXT, YEARS, Column, Table

_PEOPLE = pa.list_(pa.struct([("family", TEXT), ("given", TEXT)]))
_SPANS = pa.list_(pa.struct([("label", TEXT), ("start", INTEGER), ("end", INTEGER), ("score", NUMBER)]))

BIBLIOGRAPHY = Table(
    "bibliography",
    "A reference entry, in the paper's order.",
    (
        PAPER_ID,
        Column("ref_id", TEXT, "The source's own id of the entry (`b9`, `BIBREF9`).", required=True),
        Column("ordinal", INTEGER, "Its place in the list, from 1.", required=True),
        Column("raw", TEXT, "The entry's text.", required=True),
        Column("is_reference", BOOLEAN, "False for a licence text, a biography or the like.", required=True),
        Column("kind", TEXT, "The kind of work, as a CSL type."),
        Column("authors", _PEOPLE, "Authors. An organisation has only `family`."),
        Column("et_al", BOOLEAN, "Whether the printed list of authors is cut short; null where none was read."),
        Column("editors", _PEOPLE, "Editors."),
        Column("title", TEXT, "Title of the cited work."),
        Column("journal", TEXT, "The journal that holds it."),
        Column("booktitle", TEXT, "The book or proceedings that holds it."),
        Column("series", TEXT, "The book series."),
        Column("edition", TEXT, "Edition, as printed."),
        Column("year", INTEGER, "Year of publication.", bounds=YEARS),
        Column("volume", TEXT, "Volume."),
        Column("issue", TEXT, "Issue."),
        Column("pages", TEXT, "A page, or a range such as `1123-1131`."),
        Column("publisher", TEXT, "Publisher."),
        Column("location", TEXT, "Place of publication, or of the meeting."),
        Column("institution", TEXT, "The university or body behind a thesis or report."),
        Column("note", TEXT, "The kind and number of a report or thesis, or another remark."),
        Column("doi", TEXT, "DOI, bare and in lower case."),
        Column("arxiv", TEXT, "arXiv id, without a version."),
        Column("pmid", TEXT, "PubMed id."),
        Column("isbn", TEXT, "ISBN, without hyphens."),
        Column("url", TEXT, "Web address."),
        Column("cited_paper_id", TEXT, "Corpus id of the cited paper, where the record links it."),
        Column("spans", _SPANS, "The labelled fields, as offsets into `raw`."),
    ),
    key=("paper_id", "ref_id"),
)
