"""From the parts that a source marks, which may overlap, to blocks that each know their heading."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Literal

import msgspec

from paperlode.paper import Block, BlockKind, Entry, Heading
from paperlode.text import back_matter
from paperlode.text.sections.outline import split_number

PartKind = BlockKind | Literal["skip", "section_end"]
Pointer = tuple[int, str]  # where the text refers to a figure, table or footnote, and that part's `anchor`

CAPTION_LABEL = re.compile(
    r"(?:Supplementa\w+ )?(?:Fig(?:ure|ura)?s?|Tab(?:le|la|el)?|Scheme)\.? ?[A-Z]?[\dIVX]+\b", re.I
)
_LONGEST_HEADING = 250
_LETTER = re.compile(r"[^\W\d_]")


class Part(msgspec.Struct, gc=False):
    start: int
    end: int
    kind: PartKind
    number: str | None = None  # of a heading
    anchor: str | None = None  # the id of a figure, table or footnote


def without_overlaps(parts: Iterable[Part], entries: Sequence[Entry] = ()) -> list[Part]:
    """In order. An entry wins over any part, and then the part that starts first. Those of one kind are merged."""
    kept: list[Part] = []
    reach = 0
    ends = [entry.end for entry in entries]
    for part in sorted(parts, key=attrgetter("start", "end")):
        if entries and part.end > entries[0].start and (index := bisect_right(ends, part.start)) < len(entries):
            part.end = min(part.end, entries[index].start)
        if part.start >= reach and part.start <= part.end:
            kept.append(part)
        elif part.end <= max(reach, part.start):
            continue
        elif part.kind == kept[-1].kind:
            kept[-1].end = part.end
        else:
            part.start = reach
            kept.append(part)
        reach = part.end
    return kept


def lay_out(text: str, parts: Iterable[Part], pointers: Iterable[Pointer]) -> tuple[list[Block], list[Heading]]:
    """`parts` are in order and do not overlap."""
    layout = _Layout(text)
    for part in parts:
        layout.add(part)
    layout.place_floats(pointers)
    return layout.blocks, layout.headings


class _Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self.headings: list[Heading] = []
        self._section: int | None = None
        self._anchors: dict[int, str] = {}  # by index of block

    def add(self, part: Part) -> None:
        start, end, kind, first = part.start, part.end, part.kind, len(self.blocks)
        if kind == "section_end":
            self._section = None
        elif kind == "heading":
            self._add_marked_heading(part)
        elif kind == "back_matter":
            self._add_back_matter(start, end)
        elif kind in ("paragraph", "caption"):
            self._add_prose(start, end, kind, self._section if kind == "paragraph" else None)
        elif kind != "skip":
            self._add_block(start, end, kind, None)
        if part.anchor:
            self._anchors.update(dict.fromkeys(range(first, len(self.blocks)), part.anchor))

    def place_floats(self, pointers: Iterable[Pointer]) -> None:
        """Captions, tables and footnotes belong to the section that first refers to them."""
        starts = [block.start for block in self.blocks]
        sections: dict[str, int | None] = {}
        for offset, anchor in sorted(pointers):
            index = bisect_right(starts, offset) - 1
            if index >= 0 and self.blocks[index].kind == "paragraph":
                sections.setdefault(anchor, self.blocks[index].heading)
        for index, anchor in self._anchors.items():
            start, end, kind, heading = self.blocks[index]
            if heading is None:
                self.blocks[index] = Block(start, end, kind, sections.get(anchor))

    def _add_block(self, start: int, end: int, kind: BlockKind, heading: int | None) -> None:
        text = self.text
        while start < end and text[start].isspace():
            start += 1
        while start < end and text[end - 1].isspace():
            end -= 1
        if start < end:
            self.blocks.append(Block(start, end, kind, heading))

    def _add_heading(self, start: int, end: int, number: str | None = None) -> int:
        self.headings.append(split_number(Heading(" ".join(self.text[start:end].split()), number)))
        self._add_block(start, end, "heading", len(self.headings) - 1)
        return len(self.headings) - 1

    def _add_marked_heading(self, part: Part) -> None:
        """Parsers also mark captions, bullets and whole paragraphs as headings."""
        words = self.text[part.start : part.end].strip()
        if not _LETTER.search(words):
            return
        if CAPTION_LABEL.match(words):
            self._add_block(part.start, part.end, "caption", None)
        elif len(words) > _LONGEST_HEADING or words.startswith("•"):
            self._add_block(part.start, part.end, "paragraph", self._section)
        else:
            self._section = self._add_heading(part.start, part.end, part.number)

    def _add_prose(self, start: int, end: int, kind: BlockKind, heading: int | None) -> None:
        """A statement that was taken for body text or a caption can still have its heading inside."""
        text = self.text
        if back_matter.heading_at(text, start, start, end) or text.find("vailability", start, end) >= 0:
            headings = list(back_matter.known_headings(text, start, end))
            if headings:
                self._add_block(start, headings[0][0], kind, heading)
                self._add_statements(headings, end)
                return
        self._add_block(start, end, kind, heading)

    def _add_back_matter(self, start: int, end: int) -> None:
        headings = list(_glued_headings(self.text, start, end))
        self._add_notes(start, headings[0][0] if headings else end, self._section)
        self._add_statements(headings, end)
        if headings and not self.text[headings[-1][2] : end].strip():
            self._section = len(self.headings) - 1  # its text is on the next line

    def _add_statements(self, headings: Sequence[tuple[int, int, int]], end: int) -> None:
        for (start, stop, body), (following, _, _) in pairwise([*headings, (end, end, end)]):
            self._add_notes(body, following, self._add_heading(start, stop))

    def _add_notes(self, start: int, end: int, heading: int | None) -> None:
        cuts = back_matter.ends_of_addresses(self.text, start, end, in_footnotes=heading is None)
        for left, right in pairwise([start, *cuts, end]):
            self._add_block(left, right, "back_matter", heading)


def _glued_headings(text: str, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    for heading in back_matter.known_headings(text, start, end):
        yield from back_matter.unusual_headings(text, start, heading[0])
        yield heading
        start = heading[2]
    yield from back_matter.unusual_headings(text, start, end)
