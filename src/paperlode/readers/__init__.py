"""A file in, papers out. Formats are told apart by content, never by file name."""

from paperlode.readers.assembly import content_hash
from paperlode.readers.records import Record, read_records

__all__ = ["Record", "content_hash", "read_records"]
