"""Accessions in a stretch of text: those whose shape suffices, those that need context, and ranges of either."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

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
_AFTER_ANCHOR = re.compile(rf"(?:[\s:;,.=#()\[\]'\"‘’“”_-]|{_LABEL}|(?i:is|are|of|as|and|under|with|the|database))*")
_ENDS_WITH_LABEL = re.compile(rf"\b(?:{_LABEL}|under)(?:\(s\))?(?: is| are| of)?[\s:.=#(]{{0,4}}$")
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


class Context(NamedTuple):
    anchors: Sequence[int]  # the ends of the repository's names and context words in the passage
    named: bool  # whether the passage, or the one before it, names the repository
    in_table: bool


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
        if repository.id_spelling and (numbered := _NUMBERED.fullmatch(accession)):
            accession = repository.spell(numbered[2])
        hit = _with_range_end(text, Hit(*match.span(), repository, accession, "accession"), end)
        if hit.start >= position:
            position = hit.end
            yield hit


def ambiguous_accessions(text: str, start: int, end: int, repository: Repository, context: Context) -> Iterator[Hit]:
    """Those that the context vouches for."""
    introduced = {gap.end() for at in context.anchors if (gap := _AFTER_ANCHOR.match(text, at, min(at + 50, end)))}
    listed = None  # where the list of accessions so far ends
    for match in _finder(repository.ambiguous_accession).finditer(text, start, end):
        token, before = match[0], text[max(match.start() - 30, 0) : match.start()]
        if match.start() < (listed or 0) or _NOT_AN_ENTRY.search(before):
            continue
        labelled = match.start() in introduced or bool(_ENDS_WITH_LABEL.search(before))
        in_list = bool(listed and match.start() - listed < 80 and _LIST_GAP.fullmatch(text, listed, match.start()))
        if _is_entry(text, match, context, labelled, in_list):
            accession = repository.spell(token) if token.isdigit() else _usual_case(token, repository)
            hit = _with_range_end(text, Hit(*match.span(), repository, accession, "accession"), end)
            listed = hit.end
            yield hit


def _is_entry(text: str, match: re.Match[str], context: Context, labelled: bool, in_list: bool) -> bool:
    """The less distinctive the shape, the more it needs."""
    token = match[0]
    if token.replace(".", "").isdigit():
        return context.named and (labelled or in_list) and _is_whole_number(text, match)
    is_long = len(token) >= 6
    if labelled and (is_long or context.named or token.isupper()):
        return True
    if not is_long and _QUANTITY.fullmatch(token):
        return False
    runs_on = text[match.end() : match.end() + 1].isdigit()
    if in_list:
        return is_long or not runs_on
    if runs_on or not (context.anchors or context.in_table) or text[match.start() - 1 : match.start()] == "-":
        return False
    return is_long or (context.named and _stands_out(text, match, context.in_table))


def _is_whole_number(text: str, match: re.Match[str]) -> bool:
    is_year = re.fullmatch(r"(?:19|20)\d\d", match[0])
    return not (is_year or re.match(r"\d|[.,]\d{3}|%", text[match.end() : match.end() + 4]))


def _stands_out(text: str, match: re.Match[str], in_table: bool) -> bool:
    """Whether a short code that no label introduces is an entry, and not an antibody or part of a word."""
    token, opener = match[0], text[match.start() - 1 : match.start()]
    if opener in (".", "/", "+"):
        return False
    letters = sum(map(str.isalpha, token))
    if in_table:
        return letters >= 2 or not token[1:3].isdigit()
    return (opener == "(" or token.isupper()) and (letters >= 2 or bool(_SET_APART.match(text, match.end())))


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
