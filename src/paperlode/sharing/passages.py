"""The sentences of a paper that hold a signal or lie under an availability heading."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from paperlode.paper import Block
from paperlode.sharing.prefilter import Signal
from paperlode.sharing.repositories import Repository
from paperlode.sharing.zones import Zone, find_zones
from paperlode.text.document import Document
from paperlode.text.sentences import split_sentences
from paperlode.text.urls import Address

LENGTH_LIMIT = 1200  # a longer sentence, such as a table, is read in pieces
_LOWER_CASE_END = re.compile(r"(?<=[a-z0-9)]{3}\.)(?<!\bfig\.|\bacc\.|\bwww\.) (?=[a-z]+ [a-z])")


class Hit(NamedTuple):
    """A repository's name, address or accession in the text."""

    start: int
    end: int
    repository: Repository
    accession: str | None
    form: str  # name, url, doi or accession
    more: int = 0  # how many accessions follow in the range that it opens


@dataclass(eq=False, slots=True)
class Passage:
    start: int
    end: int
    kind: str  # the kind of its block, or "reference"
    heading: str = ""
    zone: Zone | None = None
    before: tuple[int, int] | None = None  # the sentence before it, in the same block
    signals: list[tuple[int, Signal]] = field(default_factory=list)
    addresses: list[Address] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)


def find_passages(document: Document, signals: Sequence[tuple[int, Signal]]) -> list[Passage]:
    """Passages in text order, each with its signals."""
    by_block: dict[Block, list[tuple[int, Signal]]] = {}
    for end, signal in signals:
        if (block := document.block_at(end - 1)) and block.kind not in ("title", "heading"):
            by_block.setdefault(block, []).append((end, signal))
    with_heading = {block for block, found in by_block.items() if any(each.kind == "heading" for _, each in found)}
    zones = find_zones(document.paper, with_heading)
    passages = [
        passage
        for block in {*by_block, *zones}
        for passage in _block_passages(document, block, zones.get(block, []), by_block.get(block, []))
    ]
    return sorted([*passages, *_entry_passages(document, signals)], key=lambda passage: passage.start)


def _block_passages(
    document: Document, block: Block, zones: list[Zone], signals: list[tuple[int, Signal]]
) -> Iterator[Passage]:
    ends = [end for end, _ in signals]
    heading = document.section(block.start) or ""
    if block.kind == "table":
        yield from _table_passages(document.text, block, heading, signals)
        return
    before, follows_name = None, False
    for start, end, zone in _sentences(document, block, zones):
        inside = signals[bisect_right(ends, start) : bisect_right(ends, end)]
        if zone or follows_name or any(signal.kind != "heading" for _, signal in inside):
            yield Passage(start, end, block.kind, zone.heading if zone else heading, zone, before, inside)
        before, follows_name = (start, end), any(signal.kind in ("name", "acronym") for _, signal in inside)


def _table_passages(text: str, block: Block, heading: str, signals: list[tuple[int, Signal]]) -> Iterator[Passage]:
    """Every piece from the first signal on, since a column's header says what the cells below it are."""
    ends, before = [end for end, _ in signals], None
    for start, end in _pieces(text, block.start, block.end):
        if end >= ends[0]:
            inside = signals[bisect_right(ends, start) : bisect_right(ends, end)]
            yield Passage(start, end, "table", heading, None, before, inside)
        before = start, end


def _sentences(document: Document, block: Block, zones: list[Zone]) -> Iterator[tuple[int, int, Zone | None]]:
    text = document.text
    sentences: list[tuple[tuple[int, int], Zone | None]]
    sentences = [] if zones else [(span, None) for span in document.sentences(block)]
    position = block.start
    for zone in zones:
        sentences += [(span, None) for span in split_sentences(text, position, zone.heading_start)]
        sentences += [(span, zone) for span in split_sentences(text, zone.start, zone.end)]
        position = zone.end
    if zones:
        sentences += [(span, None) for span in split_sentences(text, position, block.end)]
    for (start, end), within in sentences:
        if end - start > 80 and text[start:end].islower():  # no capitals to tell the shared splitter where to cut
            for cut in _LOWER_CASE_END.finditer(text, start, end):
                yield from ((*piece, within) for piece in _pieces(text, start, cut.start()))
                start = cut.end()
        yield from ((*piece, within) for piece in _pieces(text, start, end))


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LENGTH_LIMIT:
        window = start + LENGTH_LIMIT // 2, start + LENGTH_LIMIT
        cut = next((cut for mark in "\n;, " if (cut := text.rfind(mark, *window)) > 0), window[1])
        yield start, cut
        start = cut
    yield start, end


def _entry_passages(document: Document, signals: Sequence[tuple[int, Signal]]) -> Iterator[Passage]:
    ends = [end for end, _ in signals]
    for entry in document.paper.entries:
        end = min(entry.end, entry.start + 2 * LENGTH_LIMIT)
        if inside := signals[bisect_left(ends, entry.start + 1) : bisect_right(ends, end)]:
            yield Passage(entry.start, end, "reference", signals=list(inside))
