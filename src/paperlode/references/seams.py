"""The seam between S2ORC's glued fields and the printed string that may follow them. No span marks it.

Title. A Author, B Author, Journal. 307Author A, Author B. Title. Journal 30(7), 2010.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from paperlode.paper import Span

_NAME_WORD = (
    r"(?:(?:-|[A-Z]\.-|[a-z]{1,3}['’-])?[^\W\d_a-z][^\s,.:]{0,30}"
    r"|(?:v[ao]n|de[lnr]?|d[aiou]s?|l[ae]|te[nr]|[ae]l|y)(?= ))"
)
_NAME = rf"{_NAME_WORD}(?: {_NAME_WORD}){{0,5}}"
_FIRST_AUTHOR = re.compile(rf"(?:^|[.?!] )(?:, )?({_NAME}) ?, ")
# Initials without full stops, a long run of digits, or a DOI that runs into a word.
_GLUED_SIGN = re.compile(
    r"(?:^|[.?!,] )(?:[A-Z] )+[^\W\d_][^,.]{1,40}, (?![A-Z]\.)"
    r"|\. \d{5,}(?: [A-Z]|$)|, \d{4}[A-Z][a-z]|(?:, |\. )10\.\d{4,5}/\S*\d[a-z.]*[A-Z]"
)
# Initials as styles print them, a page range, a year among punctuation, a final full stop, or a link.
_PRINTED_SIGN = re.compile(
    r"\b[A-Z] ?\.,? ?[A-Z(]|^\w+ [A-Z]{1,3}[,.] |\d[-–]\d|\( ?\d{4}[a-z]?\)|\.$|\d ?, ?\d|[a-z], \d{4}\W|\. \d{4}\. \D"
    r"|^[\[(]\d+\W|doi|http"
)
_SURE_PRINTED_SIGN = re.compile(r"\b[A-Z]\. \(\d{4}[a-z]?\)|(?:[,:] ?|pp?\. ?)\d+[-–]+\d+\.?$")
_INITIALS_BEFORE = re.compile(r"(?:[^\W\d_a-z]\.?[ -]{0,2}){1,4}$")
_SEAM_BEFORE_VENUE = re.compile(r"\. \d{1,12}([A-Z][^\d]{2,80} \(?(?:19|20)\d\d\)?[,;] ?\d)")
_DIGIT_RUN_AT_END = re.compile(r"[a-z)]\. \d{5,}$")
_GIVEN_NAMES_AFTER_SEAM = re.compile(r"(?<=\d)[A-Z]\.[\w. -]*$")
_ONLY_DIGITS = re.compile(r"[.,]? ?\d*")
_PROBE = 12  # characters of the title that are looked for a second time


def printed_start(text: str, spans: Sequence[Span]) -> int | None:
    """Where the printed string starts, if there is one: at the second sight of the first author, or else the title."""
    fields_end = max([span.end for span in spans], default=0)
    if spans and _ONLY_DIGITS.fullmatch(text, fields_end):
        return None
    if any(span.label == "title" and span.start > 2 for span in spans) and _is_plain(text):
        return 0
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
    return _start_without_title(text, bool(spans), fields_end, firm, loose)


def _start_without_title(text: str, has_spans: bool, fields_end: int, firm: list[int], loose: list[int]) -> int | None:
    opens_glued = text.startswith(". ") or _GLUED_SIGN.match(text) or _SEAM_BEFORE_VENUE.search(text)
    if not (has_spans or firm or opens_glued) and _is_plain(text):
        return 0
    candidates = [max(firm)] if firm else sorted(loose)[:1]
    has_title = not text.startswith(". ") and not _FIRST_AUTHOR.match(text)
    if candidates and _is_printed(text[candidates[0] :], has_title):
        return candidates[0]
    if seam := _SEAM_BEFORE_VENUE.search(text, fields_end):
        return seam.start(1)
    return len(text) - len(text.removeprefix(". ")) if not has_spans and _is_plain(text) else None


def _is_plain(text: str) -> bool:
    """Some records hold a plain printed string where the glued fields would be."""
    return bool(_PRINTED_SIGN.search(text) and (_SURE_PRINTED_SIGN.search(text) or not _GLUED_SIGN.search(text)))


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
    if authors := [s for s in spans if s.label == "author"] or [s for s in spans if s.label == "family"]:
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


def _authorless_start(text: str, fields_end: int, title: int) -> int:
    """An organisation may stand before the title, glued to the last number of the fields."""
    seams = list(re.finditer(r"(?<=\d)[A-Z]|(?<=[a-z]{3})[A-Z][a-z]", text[: title + 1]))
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
