"""The last step of every reader: a paper that keeps the promises of `Paper`, whatever the source held."""

import hashlib
from collections.abc import Iterable, Sequence
from operator import itemgetter

import msgspec

from paperlode.paper import Citation, Entry, Metadata, Paper
from paperlode.readers.citations import recover_citations
from paperlode.readers.layout import Part, Pointer, lay_out


class Content(msgspec.Struct, gc=False):
    """What a reader found. Parts and entries are in order, inside the text, and do not overlap."""

    text: str
    parts: Sequence[Part]
    entries: Sequence[Entry] = ()
    citations: Sequence[Citation] = ()
    pointers: Sequence[Pointer] = ()


def assemble(paper_id: str | None, content: Content, metadata: Metadata) -> Paper:
    """Without an id, the paper goes by its DOI, its PMC id or a hash of its content."""
    blocks, headings = lay_out(content.text, content.parts, content.pointers)
    ref_ids = _name_entries(content.entries)
    citations = _distinct(content.citations, ref_ids) or recover_citations(content.text, blocks, content.entries)
    paper = Paper("", content.text, blocks, headings, citations, content.entries, metadata)
    paper.id = paper_id or metadata.doi or metadata.pmcid or content_hash(paper)
    return paper


def content_hash(paper: Paper) -> str:
    """A hash of the text and its annotations, and of the DOI, by which a paper's links to itself are known."""
    annotations = (paper.blocks, paper.headings, paper.citations, paper.entries)
    content = msgspec.msgpack.encode((paper.text, annotations, paper.metadata.doi))
    return hashlib.sha256(content).hexdigest()[:32]


def _name_entries(entries: Sequence[Entry]) -> set[str]:
    """Give a new id to each entry that has none, or that of an earlier one. Returns the source's own ids."""
    own = {entry.ref_id for entry in entries} - {""}
    seen = {""}
    for index, entry in enumerate(entries):
        if entry.ref_id in seen:
            entry.ref_id = f"b{index}"
            while entry.ref_id in own:
                entry.ref_id += "_"
        seen.add(entry.ref_id)
    return own


def _distinct(citations: Iterable[Citation], ref_ids: set[str]) -> list[Citation]:
    known = (c if c.ref_id is None or c.ref_id in ref_ids else Citation(c.start, c.end, None) for c in citations)
    return sorted(dict.fromkeys(known), key=itemgetter(0, 1))
