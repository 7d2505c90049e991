"""The parts of text that no annotation covers, told by their line breaks."""

import re
from collections.abc import Iterator

from paperlode.readers.layout import CAPTION_LABEL, Part
from paperlode.text import back_matter

_LINE = re.compile(r"\S[^\n]*")
_TABLE_OR_LINE = re.compile(r"(?P<table>(?:[^\n]{1,200} \n{1,2}){2,}+)|[^\n]+")  # a cell ends in a space
# A paragraph goes on over a line break unless a sentence ends there and the next line starts anew.
_PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n(?:(?<![.?!]\n)(?<![.?!]\r\n)|(?=[ \t]*[a-z]))[^\S\n]*+\S[^\n]*+)*+")
_HEADING = re.compile(r"(?:#{1,6} +)?((?:[\dA-Z]|[^\W\x00-\x7f])[^\n]{1,100}?)(?<![.,;?!\s])[ \t\r]*(?:\n|\Z)")
_UNFINISHED = re.compile(r"\b(?:the|of|and|in|to|a|an|with|by|for|from|at|on|is|are|was|were|using|used)\Z")
_LONGEST_HEADING = 12  # words
_SHORTEST_ABSTRACT = 40


def body_parts(text: str, start: int, end: int) -> Iterator[Part]:
    """Paragraphs and headings."""
    for paragraph in _PARAGRAPH.finditer(text, start, end):
        left, right = paragraph.span()
        while heading := _heading_line(text, left, right, end):
            yield Part(*heading.span(1), "heading")
            left = heading.end()
        statement, *_ = next(back_matter.known_headings(text, left, right), (right,))
        yield from (Part(a, b, "paragraph") for a, b in ((left, statement), (statement, right)) if a < b)


def tail_parts(text: str, start: int, end: int) -> Iterator[Part]:
    """What follows the body: captions, tables, footnotes and statements. A heading holds for its own line."""
    yield Part(start, start, "section_end")
    for piece in _TABLE_OR_LINE.finditer(text, start, end):
        left, right = piece.span()
        if piece["table"]:
            yield Part(left, right, "table")
        elif CAPTION_LABEL.match(text, left, right) and not any(back_matter.known_headings(text, left, right)):
            yield Part(left, right, "caption")
        else:
            yield Part(left, right, "back_matter")


def scrap_parts(text: str, start: int, end: int) -> Iterator[Part]:
    """Among names, addresses and dates, only statements count. Some journals print them on the first page."""
    for line in _LINE.finditer(text, start, end):
        if heading := next(back_matter.known_headings(text, *line.span()), None):
            yield Part(heading[0], line.end(), "back_matter")
            yield Part(line.end(), line.end(), "section_end")


def abstract_at_end(text: str, start: int, end: int) -> Part | None:
    """The last line of a header, if it is prose."""
    header = text[start:end].rstrip()
    line = header[header.rfind("\n") + 1 :]
    is_prose = line.endswith(".") and sum(map(str.islower, line.split())) >= _SHORTEST_ABSTRACT
    return Part(start + len(header) - len(line), start + len(header), "abstract") if is_prose else None


def _heading_line(text: str, start: int, end: int, end_of_text: int) -> re.Match[str] | None:
    """The first line of a paragraph, if it is a heading and not the first of several wrapped lines."""
    match = _HEADING.match(text, start, end)
    if match is None or len(match[1].split()) > _LONGEST_HEADING or _UNFINISHED.search(match[1]):
        return None
    following = _LINE.search(text, match.end(), min(match.end() + 200, end_of_text))
    if following is None or ". " in match[1][8:] or any(back_matter.unusual_headings(text, *match.span(1))):
        return None
    is_wrapped = match.end() < end and (following[0][0].islower() or len(match[1]) > max(30, 0.6 * len(following[0])))
    return None if is_wrapped else match
