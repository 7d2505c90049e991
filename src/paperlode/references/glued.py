"""Identifiers and numbers among S2ORC's glued fields: `Title. A Author, 10.1000/xyzJournal. 3072010 Nov`."""

import re
from collections.abc import Sequence

from paperlode.paper import Span
from paperlode.references.identifiers import Identifier, canonical_doi, find_identifiers

_DOI = re.compile(r"(?:(?i:doi):? ?)?(10\.\d{4,5}/ ?\S{1,200})")
_SMALL_INITIAL = (
    r"(?:e(?:Life|Neuro|Bio|Clin)|(?:bio|med)Rxiv|arXiv|m(?:Bio|Systems|Sphere|Abs)|npj|iScience|doi:|https?:)"
)
_WITH_DIGITS = r"G3:|F1000R|COVID|(?<=\d)[A-Z][a-z]{2}"
_VENUE_IN_DOI = re.compile(
    rf"{_SMALL_INITIAL}|{_WITH_DIGITS}|"
    r"(?:[A-Z]|[^\W\x00-\x7f])[^\d/_]*$|(?<=\d)[a-z]{4,}[.,:]?$|[A-Z][a-z]{3,}\d*$"
)
_YEAR_AT_END = re.compile(r"(?<=.{4}\w)(?:(?:19|20)\d\d[ab]?\.?|\d\d?(?:st|nd|rd|th))$")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_RECENT = r"((?:19\d|20[0-3])\d)"
_YEAR_PLACES = (  # the surest first
    re.compile(rf"{_MONTH}\.?,? (?:\d\d?(?:-\d\d?)?,? )?{_RECENT}"),
    re.compile(rf"{_RECENT}(?:,? {_MONTH}|-[01]\d-[0-3]\d)"),
    re.compile(rf"{_RECENT}(?!\d)"),
    re.compile(rf"(?<!\d){_RECENT}"),
    re.compile(r"(1[5-8]\d\d)(?!\d)"),
    re.compile(_RECENT),
)
_SURE_VOLUME = re.compile(r"\. ([1-9]0?)$")


def head_identifiers(head: str, venue_start: int | None, known: str | None) -> list[Identifier]:
    """The identifiers among the glued fields. `known` is the record's own, which says where it ends."""
    if "/" not in head and ":" not in head:
        return []
    found = []
    searched = head[:venue_start]
    position = 0
    while match := _DOI.search(searched, position):
        start, written = match.start(1), match[1]
        if known and written.lower().startswith(known.lower()):
            written = written[: len(known)]
        elif venue_start is None or "doi:" in written:
            written = _without_venue(written)
        position = start + len(written)
        found.append(Identifier(match.start(), position, "doi", canonical_doi(written.rstrip(".,;"))))
    return found + [other for other in find_identifiers(blanked(head, found)) if other.label != "doi"]


def blanked(text: str, stretches: Sequence[tuple[int, int] | Identifier]) -> str:
    for start, end, *_ in stretches:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def find_year(tail: str) -> Span | None:
    """The year in the run of volume, issue, page and date that follows the venue."""
    match = next(filter(None, (place.search(tail) for place in _YEAR_PLACES)), None)
    return match and Span(*match.span(1), "date")


def find_volume(before_year: str) -> Span | None:
    """Only "7" and "30" are surely volumes: "307" may be 30(7), and "91" may be 9(1)."""
    match = _SURE_VOLUME.match(before_year)
    return match and Span(*match.span(1), "volume")


def _without_venue(written: str) -> str:
    """Cut off the venue's first word, or the year, where it has run into the DOI."""
    first_digit = re.search(r"/\D*\d", written)
    venue = _VENUE_IN_DOI.search(written, first_digit.end() if first_digit else written.index("/") + 2)
    if venue is None:
        return _YEAR_AT_END.sub("", written)
    cut = venue.start()
    wants_check_letter = written[cut - 1] in "-./" or (written.startswith("10.1039/") and written[cut - 1].isdigit())
    has_two_capitals = written[cut : cut + 2].isupper() and written[cut + 1 : cut + 2].isalpha()
    return written[: cut + (wants_check_letter and has_two_capitals)]
