"""What a sentence offers as versions, publishers, addresses and citations, before any is tied to a name."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paperlode.catalogs.entity import common_words
from paperlode.mentions.footnotes import read_footnotes
from paperlode.text.document import Document
from paperlode.text.urls import find_addresses

Offsets = tuple[int, int]
_VERSION = re.compile(
    r"""(?:(?<!\d)(?<!\d\.)(?:(?<![A-Za-z])(?:R\ ?(?=20\d\d)|CS|X))?\d{1,8}(?:[.∙·_]\d+|\ \.\d+|[-–]\d+|\.[a-z]\b)*
           (?:\.\ \d+(?=[.)]))?(?:[-.]?(?:alpha|beta|dev|rc)\d*|[A-Za-z]\d*(?![A-Za-z]))?
       |\b(?:XP|Vista|NT|X|II|III|IV|CC(?!\ \(?\d))\b)(?![%\d])""",
    re.VERBOSE,
)
_CAPITALISED = (
    r"(?!(?:[Vv]er(?:sion)?|Release|V|VERSION)(?![^\W\d]))(?:(?:[A-Z]\.){2}|[A-ZÀ-Þ][^\W\d]*(?:[-’'][^\W\d]+)*)"
)
_COMPANY_FORM = r"(?:Inc|Corp|Ltd|Co|LLC|LP|GmbH|AB|AG|INC|inc)\b"
_PUBLISHER = re.compile(
    rf"(?<!\w){_CAPITALISED}(?: (?:(?:of|for|&) (?:the )?)?{_CAPITALISED}){{0,7}}(?:\.?,? {_COMPANY_FORM})?"
    r"(?:(?:(?<=Inc)|(?<=Corp)|(?<=Ltd)|(?<=Co))\.)?"
)
_IS_COMPANY = re.compile(rf"(?: Software)?,? (?:{_COMPANY_FORM}|Corporation|Institute|Foundation|Core|Development)")
_MAY_HOLD_ADDRESS = re.compile(r"//|/ /|www|\.(?:com|org|io|co) ?/")
_BRACKET_OR_AUTHOR = re.compile(r"[\[\]()A-Z]")
_LOOSE_NUMBER = re.compile(r"(?<=\| )\d{1,2} [.,;)](?!\d)")  # PDF converters leave spaces around a superscript
_TELLING_CITATIONS = 12
_CITATION_AFTER_STOP = 2  # "...in Stata. [16]"


class Value(NamedTuple):
    start: int
    end: int
    attribute: str  # the column that it would fill
    text: str | None  # and what with
    may_be_superscript: bool = False  # a whole number, in a paper with numbered footnotes or superscript citations


def sentence_values(document: Document, sentence: Offsets, names: Sequence[Offsets], kind: str) -> list[Value]:
    """In text order. `names` are those in the sentence."""
    values = [*_citations(document, *sentence), *_addresses(document.text, *sentence)]
    if kind == "software":
        values += list(_versions_and_publishers(document, sentence, names, values))
    return sorted(values, key=lambda value: value[:3])


def _citations(document: Document, start: int, end: int) -> Iterator[Value]:
    citations = document.paper.citations
    first, last = bisect_left(citations, (start,)), bisect_left(citations, (end + _CITATION_AFTER_STOP,))
    return (Value(each.start, each.end, "ref_id", each.ref_id) for each in citations[first:last])


def _addresses(text: str, start: int, end: int) -> Iterator[Value]:
    if _MAY_HOLD_ADDRESS.search(text, start, end):
        yield from (Value(each.start, each.end, "url", each.url) for each in find_addresses(text, start, end))


def _versions_and_publishers(
    document: Document, sentence: Offsets, names: Sequence[Offsets], taken: list[Value]
) -> Iterator[Value]:
    """They lie outside names, citations and addresses, though a company may be called like its program."""
    text, (start, end) = document.text, sentence
    characters = list(text[start:end])
    hidden = [name for name in names if not _IS_COMPANY.match(text, name[1])] + [value[:2] for value in taken]
    for first, last in hidden:
        first, last = max(first - start, 0), min(last, end) - start
        characters[first:last] = "|" * (last - first)
    rest = "".join(characters)
    for match in _VERSION.finditer(rest):
        version = re.sub("[∙·]", ".", match[0].replace(" ", "").replace("–", "-"))
        doubtful = version.isdigit() and document.once(_has_superscripts)
        if not _LOOSE_NUMBER.match(rest, match.start()):
            yield Value(start + match.start(), start + match.end(), "version", version, doubtful)
    for match in _PUBLISHER.finditer(rest):
        if len(match[0]) > 1 and match[0].lower() not in common_words():
            yield Value(start + match.start(), start + match.end(), "publisher", match[0])


def _has_superscripts(document: Document) -> bool:
    markers = document.paper.citations[:_TELLING_CITATIONS]
    bracketed = sum(bool(_BRACKET_OR_AUTHOR.search(document.text, each.start, each.end)) for each in markers)
    return 3 * bracketed < len(markers) or bool(document.once(read_footnotes).by_number)
