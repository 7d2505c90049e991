"""Accessions in a stretch of text: those whose shape suffices, those that need context, and ranges of either."""

import functools
import re
from collections.abc import Iterator, Sequence

from paperlode.sharing.passages import Hit, Passage
from paperlode.sharing.repositories import Repository

RANGE_LIMIT = 500  # accessions in one range
PAPER_RANGE_LIMIT = 5000  # and in all the ranges of a paper
_NUMBERED = re.compile(r"(\D+)(\d{4,12})")
_STARTS = r"(?:(?<![A-Za-z0-9])|(?<=[a-z]{4})(?=[A-Z]{2}))"
_STUCK_WORD = r"[A-Z][a-z]{2}|(?:We|In|A|[A-Z]{5,}[A-Za-z]*)\b"
_ENDS = rf"(?=\d{{0,2}}(?![A-Za-z0-9])|{_STUCK_WORD})"  # a footnote's number or the next heading may follow
_RANGE = re.compile(r"(?:\.\d)?(?:(?: ?(?:-{1,2}|—|~) ?| to | through )([A-Za-z][A-Za-z_-]{0,7})|-)(\d{1,11})(?!\w)")
_LABEL = r"(?i:accessions?|acc|codes?|ids?|entry|entries|numbers?|nos?|identifiers?|files?|deposition|submission|study)"
_AFTER_ANCHOR = re.compile(rf"(?:[\s:;,.=#()\[\]'\"‘’“”_-]|{_LABEL}|(?i:is|are|of|as|under|with|the|database))*")
_ENDS_WITH_LABEL = re.compile(rf"\b{_LABEL}(?:\(s\))?(?: is| are| of)?[\s:.=#(]{{0,4}}$")
_LIST_GAP = re.compile(r"(?:\.\d|[_:.][A-Z]\b)?(?: ?\([^()]{0,60}\)| for [^,;.]{1,40})?[\s,;/&]*(?:(?:and|or) )?")
_NOT_AN_ENTRY = re.compile(
    r"\b(?:cat(?:alog(?:ue)?)?|grants?|awards?|contract|project|clone|lot|strain|isolate|product|order|protocol|rrid"
    r"|[RPUKT]\d\d|NIH|antibody|mab|kit|patent|voucher|plasmid)\W{0,3}(?:(?:no|nos|numbers?|id)\W{1,3})?$",
    re.I,
)
_QUANTITY = re.compile(
    r"\d\d+(?:[a-z]{1,2}|[A-Z])|\d(?:m?min|[kK]da|[kK]Da|KDA|mer|MER|UTR|utr|rpm|hrs|[mnup]ol|sec|day|x\w\w|XYT|XHA|XTY|and|the"
    r"|DOF|DEG|CPU|GPU|fps|ppm|MHz|GHz|kHz|keV)|\d+[Ee]\d+"
)
_SET_APART = re.compile(r"\s?[,;.()\[\]]|\s(?:and|or|for)\s|\s*$")


@functools.cache
def _finder(pattern: str, flags: str = "") -> re.Pattern[str]:
    return re.compile(rf"{_STARTS}(?{flags}:{pattern}){_ENDS}")


def evident_accessions(text: str, start: int, end: int, repository: Repository) -> Iterator[Hit]:
    """Those that could be nothing else, in any letter case."""
    position = start
    for match in _finder(repository.accession, "i").finditer(text, start, end):
        spellings = (match[0], match[0].upper(), match[0].lower())
        spelling = next((each for each in spellings if re.fullmatch(repository.accession, each)), match[0])
        closed_up = spelling.replace(" ", "")
        accession = closed_up if re.fullmatch(repository.accession, closed_up) else spelling
        hit = _with_range_end(text, Hit(*match.span(), repository, accession, "accession"), end)
        if hit.start >= position:
            position = hit.end
            yield hit


def ambiguous_accessions(
    text: str, start: int, end: int, repository: Repository, anchors: Sequence[int], *, named: bool, in_table: bool
) -> Iterator[Hit]:
    """Those that the context vouches for. `anchors` are the ends of the repository's names and context words."""
    introduced = {gap.end() for anchor in anchors if (gap := _AFTER_ANCHOR.match(text, anchor, min(anchor + 50, end)))}
    listed = -1  # where the list of accessions so far ends
    for match in _finder(repository.ambiguous_accession).finditer(text, start, end):
        token, before = match[0], text[max(match.start() - 30, start) : match.start()]
        direct = match.start() in introduced or (named and bool(_ENDS_WITH_LABEL.search(before)))
        in_list = 0 <= match.start() - listed < 80 and listed >= 0 and _LIST_GAP.fullmatch(text, listed, match.start())
        if match.start() < listed or _NOT_AN_ENTRY.search(before):
            continue
        if token.replace(".", "").isdigit():
            accepted = named and (direct or in_list) and _is_whole_number(text, match)
        elif len(token) >= 6:
            accepted = direct or in_list or not (text[match.end() : match.end() + 1].isdigit() or before.endswith("-"))
        else:
            accepted = (direct and (named or token.isupper())) or _passes_unlabelled(
                text, match, end, bool(in_list), named, in_table
            )
        if accepted:
            accession = repository.spell(token) if token.isdigit() else _usual_case(token, repository)
            hit = _with_range_end(text, Hit(*match.span(), repository, accession, "accession"), end)
            listed = hit.end
            yield hit


def _is_whole_number(text: str, match: re.Match[str]) -> bool:
    is_year = re.fullmatch(r"(?:19|20)\d\d", match[0])
    return not (is_year or re.match(r"\d|[.,]\d{3}|%", text[match.end() : match.end() + 4]))


def _passes_unlabelled(text: str, match: re.Match[str], end: int, in_list: bool, named: bool, in_table: bool) -> bool:
    """Whether a short code that no label introduces is an entry, and not a quantity, an antibody or part of a word."""
    token = match[0]
    if _QUANTITY.fullmatch(token) or text[match.end() : match.end() + 1].isdigit():
        return False
    if in_list:
        return True
    if not named or text[match.start() - 1 : match.start()] in ("-", ".", "/", "+") or not token[1:].isalnum():
        return False
    letters = sum(map(str.isalpha, token))
    if in_table:
        return letters >= 2 or not token[1:3].isdigit()
    in_parentheses = text[match.start() - 1 : match.start()] == "("
    return (in_parentheses or token.isupper()) and (letters >= 2 or bool(_SET_APART.match(text, match.end(), end)))


def _usual_case(token: str, repository: Repository) -> str:
    return token.upper() if re.fullmatch(repository.ambiguous_accession, token.upper()) else token


def _with_range_end(text: str, hit: Hit, end: int) -> Hit:
    """The hit, with the end of the range that it opens: "KX123456-KX123470", "KX123456 to KX123470", "KX123456-70"."""
    first = _NUMBERED.fullmatch(hit.accession or "")
    last = _RANGE.match(text, hit.end, end)
    if not first or not last:
        return hit
    prefix, digits = first.groups()
    if last[1] and (last[1].upper() != prefix.upper() or len(last[2]) != len(digits)):
        return hit
    more = int(digits[: -len(last[2])] + last[2]) - int(digits)
    return hit._replace(end=last.end(), more=more) if more > 0 and (last[1] or more < RANGE_LIMIT) else hit


def expand_ranges(passages: Sequence[Passage]) -> None:
    """Put the members of each range in its place, or only its ends when it is over a limit."""
    allowance = PAPER_RANGE_LIMIT
    for passage in passages:
        hits = []
        for hit in passage.hits:
            hits.append(hit)
            if hit.more and (first := _NUMBERED.fullmatch(hit.accession or "")):
                steps = range(1, hit.more + 1) if hit.more < min(RANGE_LIMIT, allowance) else [hit.more]
                allowance -= len(steps)
                hits += [hit._replace(accession=f"{first[1]}{int(first[2]) + step:0{len(first[2])}}") for step in steps]
        passage.hits = hits
