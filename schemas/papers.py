"""The tables that come from reading alone."""

from paperlode.schemas.table import INTEGER, OFFSETS, PAPER_ID, SECTION_CLASS, TEXT, TEXTS, YEARS, Column, Table

PAPERS = Table(
    "papers",
    "A paper that was read, with or without findings.",
    (
        PAPER_ID,
        Column("doi", TEXT, "DOI, bare and in lower case."),
        Column("pmid", TEXT, "PubMed id."),
        Column("pmcid", TEXT, "PubMed Central id, with its `PMC` prefix."),
        Column("arxiv", TEXT, "arXiv id."),
        Column("title", TEXT, "Title."),
        Column("year", INTEGER, "Year of publication. Null when it is unknown or impossible.", bounds=YEARS),
        Column("venue", TEXT, "Journal or conference."),
        Column("fields", TEXTS, "Fields of study, each once."),
        Column("license", TEXT, "Licence, as the source names it."),
        Column("content_hash", TEXT, "Hash of the text and its annotations.", required=True),
    ),
    key=("paper_id",),
)

CITATIONS = Table(
    "citations",
    "An in-text citation.",
    (
        PAPER_ID,
        Column("ref_id", TEXT, "The bibliography entry cited. Null when the source does not link the marker."),
        *OFFSETS,
        SECTION_CLASS,
    ),
    key=("paper_id", "char_start", "char_end", "ref_id"),
)
