"""A paper, or a passage of one, given as a plain string."""

import re
from collections.abc import Iterator

from paperlode.paper import Entry, Metadata, Paper
from paperlode.readers import unmarked
from paperlode.readers.assembly import Content, assemble
from paperlode.readers.layout import Part
from paperlode.text import back_matter

_SURROGATE = re.compile("[\ud800-\udfff]")
_REFERENCES = re.compile(
    r"^[#\d. ]{0,8}(?:references|bibliography|literature cited|works cited):?[ \r]*\n", re.I | re.M
)
_NUMBERED = re.compile(r"^[ \t]*(?:\[\d{1,4}\]|\d{1,3}\.)\s", re.M)
_AFTER_BLANK_LINE = re.compile(r"\n[ \t\r]*\n(?=[ \t]*\S)")
_UNINDENTED_LINE = re.compile(r"^[^\sa-z]", re.M)
_LINE = re.compile(r"\S[^\n]*")
_APPENDIX = re.compile(r"(?:appendix|supplementa|figure legends)[^.]{0,60}\Z", re.I)


def paper_from_text(text: str) -> Paper:
    """Its id is a hash of the content, and offsets count into the string as given."""
    return assemble(None, plain_content(_SURROGATE.sub("\ufffd", text)), Metadata())


def plain_content(text: str) -> Content:
    heading = next(reversed(list(_REFERENCES.finditer(text))), None)
    if heading is None:
        return Content(text, list(_parts(text, 0, len(text))))
    end = next((line.start() for line in _LINE.finditer(text, heading.end()) if _ends_references(line)), len(text))
    parts = [*_parts(text, 0, heading.start()), Part(end, end, "section_end"), *_parts(text, end, len(text))]
    return Content(text, parts, list(_entries(text, heading.end(), end)))


def _parts(text: str, start: int, end: int) -> Iterator[Part]:
    in_abstract = False
    for part in unmarked.body_parts(text, start, end):
        if part.kind == "heading":
            in_abstract = text[part.start : part.end].lower() == "abstract"
        elif in_abstract:
            part.kind = "abstract"
        yield part


def _ends_references(line: re.Match[str]) -> bool:
    words = line[0].strip("# \r")
    return bool(_APPENDIX.match(words) or back_matter.heading_at(words, 0, 0, len(words)))


def _entries(text: str, start: int, end: int) -> Iterator[Entry]:
    """An entry starts at its number, or else after a blank line, or else on each line that is not indented."""
    start = end - len(text[start:end].lstrip())
    starts = (
        [match.start() for match in _NUMBERED.finditer(text, start, end) if _NUMBERED.match(text, start)]
        or [match.end() for match in _AFTER_BLANK_LINE.finditer(text, start, end)]
        or [match.start() for match in _UNINDENTED_LINE.finditer(text, start, end)]
    )
    for left, right in zip([start, *starts], [*starts, end], strict=True):
        if raw := text[left:right].strip():
            first = text.index(raw, left)
            yield Entry("", first, first + len(raw), "printed")
