"""In-text citations of a paper whose source marks none. A marker is linked only where the evidence is good."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paperlode.paper import Block, Citation, Entry

_NUMBERS = r" ?([1-9]\d{0,2}(?: ?[,;–−-] ?[1-9]\d{0,2}){0,30}) ?"
_IN_BRACKETS, _IN_PARENTHESES = re.compile(rf"\[{_NUMBERS}\]"), re.compile(rf"\((?<=\s\(){_NUMBERS}\)")
_NUMBER_OR_RANGE = re.compile(r"(\d+)(?: ?[–−-] ?(\d+))?")
_LONGEST_RANGE = 30
_NAME = r"[A-ZÀ-ÞĀ-Ž][^\W\d_]*+(?:['’-][^\W\d_]++)*+"
_NAME_BEFORE_NUMBER = re.compile(rf"({_NAME}) et al\.?,? ?\Z")
_YEAR = re.compile(r"[12](?<=[ (\[,][12])(?:(?<=1)[89]|(?<=2)0)\d\d[a-f]?\b")
_NAMES_BEFORE_YEAR = re.compile(
    rf"({_NAME}(?:(?:, {_NAME}){{0,5}},? (?:and|&) (?:[a-z]{{2,3}} ){{0,2}}{_NAME}|,? et\.? al\.?)?)"
    r"(?:['’]s)?,? ?[(\[]?\Z"
)
_DATE = re.compile(r"(?:19|20)\d\d")
_NAME_ALONE = re.compile(_NAME)
_GLUED_FIRST_AUTHOR = re.compile(rf"\. (?:[^\s,.:]{{1,25}} ){{0,4}}?({_NAME}), ")
_PRINTED_FIRST_AUTHOR = re.compile(rf"({_NAME})(?<=\w\w)(?=[,.] | [A-Z]{{1,3}}\b| (?:and|&|et) | \()")


class _Marker(NamedTuple):
    start: int
    end: int
    numbers: list[int]


def recover_citations(text: str, blocks: Sequence[Block], entries: Sequence[Entry]) -> list[Citation]:
    """Numeric citations if the paper plainly uses them, and otherwise those by author and year."""
    if not entries:
        return []
    prose = [block for block in blocks if block.kind in ("paragraph", "caption", "back_matter")]
    for pattern, share in ((_IN_BRACKETS, 0.3), (_IN_PARENTHESES, 0.6)):  # equations are numbered in parentheses too
        markers = list(_markers(pattern, text, prose, len(entries)))
        if len({number for marker in markers for number in marker.numbers}) >= share * len(entries):
            named = list(_by_author_and_year(text, prose, entries)) if pattern is _IN_PARENTHESES else []
            return named if len(named) > len(markers) / 4 else _by_number(text, markers, entries)
    return list(_by_author_and_year(text, prose, entries))


def _markers(pattern: re.Pattern[str], text: str, blocks: Sequence[Block], entry_count: int) -> Iterator[_Marker]:
    highest = entry_count + (entry_count // 4 if pattern is _IN_BRACKETS else 0)  # some entries may have been lost
    for block in blocks:
        for match in pattern.finditer(text, block.start, block.end):
            ranges = [(int(first), int(last or first)) for first, last in _NUMBER_OR_RANGE.findall(match[1])]
            if all(first <= last <= min(highest, first + _LONGEST_RANGE) for first, last in ranges):
                yield _Marker(*match.span(), sorted({n for first, last in ranges for n in range(first, last + 1)}))


def _by_number(text: str, markers: Sequence[_Marker], entries: Sequence[Entry]) -> list[Citation]:
    ref_ids = dict(enumerate((entry.ref_id for entry in _numbered_entries(text, markers, entries)), 1))
    citations = (Citation(start, end, ref_ids.get(number)) for start, end, numbers in markers for number in numbers)
    return list(dict.fromkeys(citations))


def _numbered_entries(text: str, markers: Sequence[_Marker], entries: Sequence[Entry]) -> Sequence[Entry]:
    """Entries have lost their numbers, and a stray one shifts the rest. None is numbered unless the count fits the
    highest citation, or markers such as "Li et al. [7]" bear it out."""
    witnesses = {
        (name[1], marker.numbers[0])
        for marker in markers
        if text.find("et al", max(marker.start - 9, 0), marker.start) >= 0
        and (name := _NAME_BEFORE_NUMBER.search(text, max(marker.start - 40, 0), marker.start))
    }

    def support(numbered: Sequence[Entry]) -> int:
        cited = ((name, numbered[number - 1]) for name, number in witnesses if number <= len(numbered))
        return sum(name in text[entry.start : entry.end] for name, entry in cited)

    dated = [index for index, entry in enumerate(entries) if _DATE.search(text, entry.start, entry.end)] or [0]
    choices = [entries, entries[dated[0] : dated[-1] + 1], [entries[index] for index in dated]]
    best = max([*choices, entries[1:], entries[2:]], key=support)
    if support(best) >= max(2, 0.8 * len(witnesses)):
        return best
    highest = max(marker.numbers[-1] for marker in markers)
    return next((each for each in choices if len(each) == highest and support(each) >= 0.6 * len(witnesses)), ())


def _by_author_and_year(text: str, blocks: Sequence[Block], entries: Sequence[Entry]) -> Iterator[Citation]:
    by_author: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for entry in entries:
        raw = text[entry.start : entry.end]
        by_author[_folded(_first_author(entry, raw))].append((entry.ref_id, raw))
    for block in blocks:
        done = block.start
        for year in _YEAR.finditer(text, block.start, block.end):
            left, done = max(done, year.start() - 90), year.end()
            if names := _NAMES_BEFORE_YEAR.search(text, left, year.start()):
                end = year.end() + (names[0].endswith("(") and text.startswith(")", year.end()))
                if citation := _cited_by_names(names, year[0], end, by_author):
                    yield citation


def _cited_by_names(
    names: re.Match[str], year: str, end: int, by_author: dict[str, list[tuple[str, str]]]
) -> Citation | None:
    people = list(_NAME_ALONE.finditer(names.string, *names.span(1)))
    for index, first in enumerate(people[: max(len(people) - 1, 1)]):  # "Recently, Li and Wu" starts with no name
        works = [work for work in by_author.get(_folded(first[0]), ())[:_LONGEST_RANGE] if year[:4] in work[1]]
        if len(works) > 1:
            works = [work for work in works if year in work[1] and all(p[0] in work[1] for p in people[index + 1 :])]
            return Citation(first.start(), end, works[0][0] if len(works) == 1 else None)
        if works:
            return Citation(first.start(), end, works[0][0])
    return Citation(names.start(), end, None) if " et al" in names[1] else None


def _first_author(entry: Entry, raw: str) -> str:
    """The last word of the family name."""
    if authors := (entry.fields or {}).get("authors"):
        return str(authors[0]["family"]).split()[-1]
    for label in ("family", "author"):
        for span in entry.spans:
            if span.label == label and (words := raw[span.start : span.end].strip(" ,").split()):
                return words[-1]
    match = (entry.form == "glued" and _GLUED_FIRST_AUTHOR.search(raw, 0, 500)) or _PRINTED_FIRST_AUTHOR.search(
        raw, 0, 80
    )
    return match[1] if match else ""


def _folded(name: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name.casefold().removesuffix("'s"))))
