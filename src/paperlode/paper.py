"""A paper as every reader delivers it: one text, and offsets into it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import msgspec

BlockKind = Literal["title", "abstract", "heading", "paragraph", "caption", "table", "back_matter"]


class Heading(NamedTuple):
    text: str
    number: str | None = None


class Block(NamedTuple):
    """A stretch of text that extractors read. No token or sentence crosses its edges."""

    start: int
    end: int
    kind: BlockKind
    heading: int | None = None  # index into Paper.headings


class Citation(NamedTuple):
    start: int
    end: int
    ref_id: str | None  # None, or the id of one of the paper's entries


class Span(NamedTuple):
    start: int
    end: int
    label: str


class Entry(msgspec.Struct, gc=False):
    """One entry of the bibliography."""

    ref_id: str
    start: int
    end: int
    # "glued": S2ORC's parsed fields run together, perhaps followed by the printed string.
    # "printed": the string as the paper printed it. "fields": text that the reader made from `fields`.
    form: Literal["glued", "printed", "fields"]
    spans: Sequence[Span] = ()  # the record's own title, author and venue spans, as offsets into the entry
    fields: dict[str, Any] | None = None  # what the source has parsed, under the bibliography table's column names
    cited_paper_id: str | None = None


class Metadata(msgspec.Struct, gc=False):
    doi: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    arxiv: str | None = None
    title: str | None = None
    year: int | None = None
    venue: str | None = None
    fields: list[str] | None = None
    license: str | None = None


class Paper(msgspec.Struct, gc=False):
    """Blocks, citations and entries are in text order, inside the text, and free of repeats."""

    id: str
    text: str
    blocks: Sequence[Block] = ()  # never overlapping, and never covering an entry
    headings: Sequence[Heading] = ()
    citations: Sequence[Citation] = ()
    entries: Sequence[Entry] = ()  # each ref_id once
    metadata: Metadata = msgspec.field(default_factory=Metadata)

    def __repr__(self) -> str:
        return f"Paper(id={self.id!r}, title={self.metadata.title!r}, {len(self.text):,} characters)"
