"""Sentence boundaries, also where the space between sentences was lost ("...described.The SA molecule")."""

import re
from collections.abc import Iterator

_ABBREVIATIONS = (
    *("al", "approx", "ca", "cf", "co", "corp", "dr", "e.g", "eq", "eqs", "fig", "figs", "i.e", "inc", "ltd", "no"),
    *("nos", "acc", "prof", "ref", "refs", "sec", "sp", "spp", "st", "suppl", "tab", "v", "ver", "viz", "vol", "vs"),
)
_NOT_AN_ABBREVIATION = "".join(rf"(?<!\b(?i:{re.escape(word)})\.)" for word in _ABBREVIATIONS)
_SENTENCE_END = re.compile(
    rf"""[.?!]
    (?: (?=["”’)\]]{{0,2}}\s+["“(\[]?[A-ZÀ-Þ])
        (?:(?<!\b[A-Z]\.)|(?=\s+(?:The|This|These|We|All|In|It|For)\b))  # an initial, unless it ends "...in R. The"
      | (?<=[a-z0-9)\]]{{2}}\.)(?=[A-Z][a-z]*[,\s]|[A-Z][a-z]+-[a-z])(?![A-Z][,\s]+[A-Z])
    ){_NOT_AN_ABBREVIATION}["”’)\]]{{0,2}}""",
    re.VERBOSE,
)
_VISIBLE = re.compile(r"\S")


def split_sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The offsets of each sentence of text[start:end], without the white space around it."""
    for stop in [*(match.end() for match in _SENTENCE_END.finditer(text, start, end)), end]:
        if first := _VISIBLE.search(text, start, stop):
            yield first.start(), start + len(text[start:stop].rstrip()) if stop == end else stop
        start = stop
