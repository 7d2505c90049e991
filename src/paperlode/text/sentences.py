"""Sentence boundaries, also where the space between sentences was lost ("...described.The SA molecule")."""

import re
from collections.abc import Iterator
from itertools import groupby

_ABBREVIATIONS = (
    *("al", "approx", "ca", "cf", "co", "corp", "dr", "e.g", "eq", "eqs", "fig", "figs", "i.e", "inc", "ltd", "no"),
    *("nos", "acc", "prof", "ref", "refs", "sec", "sp", "spp", "st", "suppl", "tab", "v", "ver", "viz", "vol", "vs"),
    *("ch", "chap", "drs", "mr", "mrs", "profs", "sect", "eqn", "cv", "univ", "dept", "natl", "phys", "lett"),
)
_NOT_AN_ABBREVIATION = "".join(
    rf"(?<!\b(?i:{'|'.join(map(re.escape, words))})\.)" for _, words in groupby(sorted(_ABBREVIATIONS, key=len), len)
)
_OPENER = r"(?:The|This|These|We|Our|All|In|It|For|However)\b"
_AFTER_R = r"(?:(?<=\bin\sR\.)|(?<=\bus(?:ed|es)\sR\.)|(?<=\busing\sR\.))(?!\s+[A-Z]\.)"
_SUPERSCRIPTS = r"\s?\d{1,3}(?:[,–-]\d{1,3}){0,9}"  # citations after the full stop belong to its sentence
_SENTENCE_END = re.compile(
    rf"""[.?!]
    (?: (?=["”’)\]]{{0,2}}\s+["“(\[]?[A-ZÀ-Þ])
        (?:(?<!\b[A-Z]\.)|(?=\s+{_OPENER})|{_AFTER_R})  # an initial, unless it ends "...in R. The"
      | (?<=[a-z0-9)\]%]{{2}}\.)(?=[A-Z][a-z]*[,\s]|[A-Z][a-z]+-[a-z])(?![A-Z][,\s]+[A-Z])
      | (?={_OPENER}[,\s])
      | (?<=[a-z)\]]{{2}}\.)(?={_SUPERSCRIPTS}\s?{_OPENER})
    ){_NOT_AN_ABBREVIATION}["”’)\]]{{0,2}}(?:{_SUPERSCRIPTS}(?=\s?{_OPENER}))?""",
    re.VERBOSE,
)
_VISIBLE = re.compile(r"\S")


def split_sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The offsets of each sentence of text[start:end], without the white space around it."""
    for stop in [*(match.end() for match in _SENTENCE_END.finditer(text, start, end)), end]:
        if first := _VISIBLE.search(text, start, stop):
            yield first.start(), start + len(text[start:stop].rstrip()) if stop == end else stop
        start = stop
