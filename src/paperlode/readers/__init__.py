"""A file in, papers out. Formats are told apart by content, never by file name."""

from paperlode.readers.assembly import content_hash
from paperlode.readers.formats import is_paper_file, sniff
from paperlode.readers.metadata import METADATA_SCHEMA, read_metadata
from paperlode.readers.plain import paper_from_text
from paperlode.readers.records import Record, read_records

__all__ = [
    "METADATA_SCHEMA",
    "Record",
    "content_hash",
    "is_paper_file",
    "paper_from_text",
    "read_metadata",
    "read_records",
    "sniff",
]
