"""The text of a labelled span, as the value of a column."""

import html
import re
from collections.abc import Sequence

from paperlode.catalogs.entity import common_words
from paperlode.schemas.table import YEARS

_BROKEN_WORD = re.compile(r"\b([^\W\d]+)[-‐\xad] (?!(?:and|or|to|und|oder)\b)(\w+)")
_ESCAPE = re.compile(r"&(?:quot|apos|amp|lt|gt|#\d+);")
_MARKUP = re.compile(r"</?(?:i|b|em|italic|bold|sub|sup)>")
_PAIRS = tuple(zip('([“"«„', ')]”"»“', strict=True))
_EDGES = " ,;:."
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_LONE_YEAR = re.compile(r"(?<![\w/.–-])(?:19\d|20[0-3])\d(?![\d/–-]|\.\d)")
_NO_REMARK = re.compile(
    r"(?i)cross ?ref|pubmed|google scholar|internet$|online|retrieved|accessed|cited|available|^epub"
    r"|^\W*(?:\d{1,4} )?(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|\d\d[-/.]\d\d[-/.]\d)[\W\d]*$"
)
MEDIUM = re.compile(r"(?i)\[(?:(data ?(?:set|file))|(?:computer )?software)(?:\]|$)")  # as APA style marks them
_LANGUAGES = (
    "Chinese",
    "Dutch",
    "French",
    "German",
    "Italian",
    "Japanese",
    "Polish",
    "Portuguese",
    "Russian",
    "Spanish",
)
_RANGE = re.compile(r"([A-Za-z]{0,2})(\d{1,9}) ?[-‐‑–—−~]+(?: ?-)? ?([A-Za-z]{0,2})(\d{1,9})")


def clean(text: str) -> str:
    """Without line breaks and their hyphens, markup, and the punctuation around the value."""
    if text.isalnum():
        return text
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
    if "- " in text or "‐ " in text or "\xad " in text:
        text = _BROKEN_WORD.sub(_mend, text)
    if "&" in text or "<" in text:
        text = _MARKUP.sub("", _ESCAPE.sub(lambda escape: html.unescape(escape[0]), text))
    text = text.strip(_EDGES)
    return text if text[:1].isalnum() and text[-1].isalnum() else _unwrapped(text)


def closing_mark(value: str, following: str) -> str:
    """The bracket or quote just after a span, if the span holds the one that opens it."""
    for opening, closing in _PAIRS:
        if following == closing and (value.count(opening) - value.count(closing) * (opening != closing)) % 2:
            return closing
    return ""


def year_of(date: str) -> int | None:
    return next((year for year in map(int, _YEAR.findall(date)) if YEARS[0] <= year <= YEARS[1]), None)


def lone_year(text: str, skipped: Sequence[tuple[int, int]]) -> int | None:
    """For a string in which no date was labelled: a year outside the skipped stretches, as in a meeting's name."""
    years = (year for year in _LONE_YEAR.finditer(text) if not any(a <= year.start() < b for a, b in skipped))
    return next((int(year[0]) for year in years), None)


def remark(note: str) -> str:
    """A note, unless it is only a publisher's link or the day on which a web page was read."""
    return "" if _NO_REMARK.search(note) else clean(note)


def title(text: str) -> str:
    return clean(MEDIUM.sub("", text))


def publisher(text: str) -> str:
    """PubMed's style names the language where others name the publisher."""
    return "" if (name := clean(text)) in _LANGUAGES else name


def page_range(pages: str) -> str:
    """ "1123–31" is "1123-1131"."""
    if not (match := _RANGE.fullmatch(pages := clean(pages))):
        return pages
    prefix, first, last_prefix, last = match.groups()
    whole = first[: max(len(first) - len(last), 0)] + last
    if prefix + first == last_prefix + last:
        return prefix + first
    return f"{prefix}{first}-{last_prefix or prefix}{whole if int(whole) >= int(first) else last}"


def _mend(broken: re.Match[str]) -> str:
    left, right = broken.groups()
    words = common_words()
    both_are_words = left.lower() in words and right in words and min(len(left), len(right)) > 2
    is_compound = not right[0].islower() or left.isupper() or (both_are_words and (left + right).lower() not in words)
    return f"{left}-{right}" if is_compound else left + right


def _unwrapped(text: str) -> str:
    for opening, closing in _PAIRS:
        if text.startswith(opening) and text.endswith(closing) and closing not in text[1:-1]:
            return text[1:-1].strip(_EDGES)
    return text if "[" in text else text.removesuffix("]")  # PubMed brackets a translated title
