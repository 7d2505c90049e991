"""Landmarks in S2ORC's entries, which are parsed fields run together and then perhaps the printed string.

older   Title. A Author, B Author, 10.1000/xyzJournal. 307Author A, Author B. Title. Journal 30(7), 2010.
newer   Title. A Author, B Author, 10.1000/xyzJournal. 3072010 Nov
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from paperlode.paper import Span
from paperlode.references.identifiers import Identifier, canonical_doi, find_identifiers

_NAME_WORD = (
    r"(?:(?:-|[A-Z]\.-|[a-z]{1,3}['’-])?[^\W\d_a-z][^\s,.:]{0,30}"
    r"|(?:v[ao]n|de[lnr]?|d[aiou]s?|l[ae]|te[nr]|[ae]l|y)(?= ))"
)
_NAME = rf"{_NAME_WORD}(?: {_NAME_WORD}){{0,5}}"
_FIRST_AUTHOR = re.compile(rf"(?:^|[.?!] )(?:, )?({_NAME}) ?, ")
_GLUED_SIGN = re.compile(
    r"(?:^|[.?!,] )(?:[A-Z] )+[^\W\d_][^,.]{1,40}, (?![A-Z]\.)"
    r"|\. \d{5,}(?: [A-Z]|$)|(?:, |\. )10\.\d{4,5}/\S*\d[a-z.]*[A-Z]"
)
_PRINTED_SIGN = re.compile(r"\b[A-Z]\.,? |^\w+ [A-Z]{1,3}[,.] |\d[-–]\d|\(\d{4}[a-z]?\)|\d\.$|^\W?\d+\W|doi|http")
_INITIALS_BEFORE = re.compile(r"(?:[^\W\d_a-z]\.?[ -]{0,2}){1,4}$")
_SEAM_BEFORE_VENUE = re.compile(r"\. \d{1,12}([A-Z][^\d]{2,80} \(?(?:19|20)\d\d\)?[,;] ?\d)")
_DIGIT_RUN_AT_END = re.compile(r"[a-z)]\. \d{5,}$")
_GIVEN_NAMES_AFTER_SEAM = re.compile(r"(?<=\d)[A-Z]\.[\w. -]*$")
_PROBE = 12  # characters of the title that are looked for a second time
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


def _is_plain(text: str) -> bool:
    """Some records hold a plain printed string where the glued fields would be."""
    return bool(_PRINTED_SIGN.search(text)) and not _GLUED_SIGN.search(text)


def printed_start(text: str, spans: Sequence[Span]) -> int | None:
    """Where the printed string starts, if there is one: at the second sight of the first author, or else the title."""
    fields_end = max((span.end for span in spans), default=0)
    title = _second_title(text, max(fields_end, _PROBE))
    limit = len(text) if title is None else title
    firm: list[int] = []  # sightings that touch the glued fields
    loose: list[int] = []
    for name, name_end in _first_authors(text, spans, limit):
        for place in _sightings(text, name, max(fields_end, name_end), limit):
            (loose if text[place - 1].isspace() else firm).append(place)
        if firm or loose:
            break
    if title is not None:
        return max(firm) if firm else min(loose, default=None) or _authorless_start(text, fields_end, title)
    candidates = [max(firm)] if firm else sorted(loose)[:1]
    has_title = not text.startswith(". ") and not _FIRST_AUTHOR.match(text)
    if candidates and _is_printed(text[candidates[0] :], has_title):
        return candidates[0]
    if seam := _SEAM_BEFORE_VENUE.search(text, fields_end):
        return seam.start(1)
    return len(text) - len(text.removeprefix(". ")) if not spans and _is_plain(text) else None


def head_identifiers(head: str, venue_start: int | None, known: str | None) -> list[Identifier]:
    """The identifiers among the glued fields. `known` is the record's own, which says where it ends."""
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


def _second_title(text: str, start: int) -> int | None:
    """Later parts of the title are tried too, since the printed one may have a line-end hyphen."""
    for offset in (0, _PROBE, 2 * _PROBE):
        probe = text[offset : offset + _PROBE]
        if text.startswith(". ") or (offset and ". " in text[: offset + _PROBE]):
            break
        probe = probe if offset else probe.partition(". ")[0]
        if len(probe) > 3 and (place := text.find(probe, start + offset)) >= 0 and _repeats(text, place - offset):
            return place - offset
    return None


def _repeats(text: str, place: int) -> bool:
    """Whether the entry's first sentence stands at this place again, and not just its first words."""
    first = text[:60].partition(". ")[0]
    if text.startswith(first, place):
        return place > len(first)
    letters, again = ("".join(filter(str.isalnum, part)) for part in (first, text[place - 4 : place + 80]))
    return letters in again


def _first_authors(text: str, spans: Sequence[Span], limit: int) -> Iterator[tuple[str, int]]:
    """The first author's name and end. Several are given, since without spans a title's words may look like one."""
    if spans:
        authors = [span for span in spans if span.label == "author"] or [s for s in spans if s.label == "family"]
        yield from ((text[start:end], end) for start, end, _ in sorted(authors)[:2])
    else:
        matches = sorted(islice(_FIRST_AUTHOR.finditer(text, 0, limit), 4), key=lambda match: match[1][1:2] != " ")
        yield from ((match[1], match.end()) for match in matches)


def _sightings(text: str, name: str, start: int, end: int) -> Iterator[int]:
    """Where a word of the name is seen again, or the initials before it. S2ORC changes the case of names."""
    lowered = text[start:end].replace("İ", "I").lower()
    for word in name.replace("&apos;", "'").replace("İ", "I").strip(" ,").lower().split()[:6]:
        place = lowered.find(word) if len(word) > 1 else -1
        while place >= 0:
            first, after = start + place, text[start + place + len(word) : start + place + len(word) + 1]
            if not after.islower() and (not text[first].islower() or not text[first - 1].isalpha()):
                yield _with_initials(text, first, name.lstrip(" ,")[:1], start)
            place = lowered.find(word, place + 1)


def _with_initials(text: str, family_start: int, first_initial: str, start: int) -> int:
    if seam := _GIVEN_NAMES_AFTER_SEAM.search(text, max(family_start - 30, start), family_start):
        return seam.start()
    initials = _INITIALS_BEFORE.search(text, max(family_start - 14, start), family_start)
    if initials and text[family_start - 1] in " ." and first_initial in initials[0]:
        return initials.start() + initials[0].index(first_initial)
    return family_start - (text[family_start - 1] == "-")


def _authorless_start(text: str, fields_end: int, title: int) -> int | None:
    """An organisation may stand before the title, glued to the last number of the fields."""
    seams = list(re.finditer(r"(?<=\d)[A-Z]|(?<=[a-z]{3})[A-Z][a-z]", text[: title + 1])) or None
    seam = seams[-1].start() if seams else 0
    is_seam_near = seam > max(fields_end - 1, title - 200, text.find(". "))
    return seam if is_seam_near else title


def _is_printed(rest: str, has_title: bool) -> bool:
    """A printed string is more than a name that is seen again as an editor's."""
    if _DIGIT_RUN_AT_END.search(rest):
        return False
    if has_title:
        return len(rest) > 40 and bool(re.search(r"[ (](?:19|20)\d\d\W", rest)) and rest.count(".") > 1
    return len(rest) > 12 and bool(re.search(r"\W(?:1[5-9]|20)\d\d[a-z]?\b|[.,] [^.,]*[.,] |\.$", rest))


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
