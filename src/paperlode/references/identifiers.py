"""DOIs, arXiv and PubMed ids, ISBNs and web addresses. Their forms are fixed, so rules find them, not the network."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from paperlode.text.urls import find_addresses

LABELS = ("doi", "arxiv", "pmid", "isbn", "url")


class Identifier(NamedTuple):
    start: int
    end: int
    label: str
    value: str  # in canonical form


_DOI = re.compile(r"10(?<![\d.]10)\s?\.\s?\d{4,5}\s?(?:/|%2[fF])\s?(?=[\w(])")
_DOI_PIECE = re.compile(r"(?:(?!https?:|(?i:doi):|URL|PMID|arXiv:|\(in)[!#-+\--z‐–]){0,200}")
_PLAIN_DOI = re.compile(r"10\.\d+/[\w.-]*\d\.?")
_SHORT_DOI = re.compile(r"(?i)doi(?:\.org/|:? ?(?=10/))((?:10/)?[a-z0-9]{4,10})(?![\w/]|\.\s?\d)")
_REST_OF_DOI = re.compile(r"(?![A-Z][a-z]|pp?\.|[\[(]\D|\(\d{4}\)(?:\W|$))\S*\d")
_YEAR_OR_PAGES = re.compile(r"(?:(?:19|20)\d\d|\d+–\d+)[.;:]?")
_ARXIV_ID = (
    r"(\d\d(?:0[1-9]|1[0-2])\s?\.\s?\d{4,5}(?!\d)"
    r"|[a-z]{2,8}(?:-\s?[a-z]{2,3})?(?:\.[A-Z]{2})?\s?/\s?\d{7}(?!\d))(?:v\d\d?)?"
)
_ARXIV = re.compile(rf"(?:(?i:ar-?\s?xiv)(?:\.org/(?:abs|pdf))?|abs(?=/))[\s:/.,\[]{{0,4}}(?:abs/)?({_ARXIV_ID})")
_OLD_ARXIV = re.compile(rf"\b(?=(?:hep|astro|cond|quant|gr|nucl|math|physics|nlin|cs|q)\b)({_ARXIV_ID})")
_OLD_ARXIV_CUE = re.compile(r"/\s?\d{7}")
_PMID = re.compile(
    r"(?:PMID|pmid|Pub[mM]ed(?: ID)?|Medline|pubmed(?:\.ncbi\.nlm\.nih\.gov)?(?=/))[\s:/]{0,3}(\d{4,8})(?!\d)"
)
_ISBN = re.compile(r"(?:ISBN|isbn)(?:-1[03](?=[: ]))?[\s:]{0,3}((?:97[89][-–‐ ]?)?(?:\d[-–‐ ]?){9}[\dXx])")
# Springer's PDFs put a space after every few characters of an address, the first of them in or after the scheme.
_SCATTERED_URL = re.compile(
    r"(?:https ://|https?:// )\S{1,99}(?: (?![(\[]|[A-Z][a-z]|accessed)\S{1,30}(?<![,;])){2,40}"
)
_MOST_BREAKS = 8
_SPACE = re.compile(r"\s")


def find_identifiers(text: str) -> list[Identifier]:
    """All identifiers, the commoner kinds first. A link to doi.org is a DOI and no web address."""
    lowered = text.lower()  # looking for a cue word in it is much quicker than any pattern
    found = list(_find_dois(text)) if "/" in text or "%" in text else []
    if "doi" in lowered and not found and (short := _SHORT_DOI.search(text)):
        found.append(Identifier(*short.span(1), "doi", "10/" + short[1].lower().removeprefix("10/")))
    if arxiv := _find_arxiv(text, lowered):
        found.append(Identifier(*arxiv.span(1), "arxiv", _SPACE.sub("", arxiv[2])))
    if ("pmid" in lowered or "pubmed" in lowered or "Medline" in text) and (pmid := _PMID.search(text)):
        found.append(Identifier(*pmid.span(1), "pmid", pmid[1]))
    if "isbn" in lowered and (isbn := _ISBN.search(text)):
        found.append(Identifier(*isbn.span(1), "isbn", re.sub(r"[^\dX]", "", isbn[1].upper())))
    if ("tp" in text or "www" in text) and sum(map(text.count, ("http", "www.", "ftp:"))) > text.count("doi.org"):
        found += [link for link in _find_links(text) if "doi.org" not in link.value]
    return found


def _find_arxiv(text: str, lowered: str) -> re.Match[str] | None:
    cued = _ARXIV.search(text) if "xiv" in lowered or "abs/" in text else None
    return cued or (_OLD_ARXIV.search(text) if _OLD_ARXIV_CUE.search(text) else None)


def _find_links(text: str) -> list[Identifier]:
    if scattered := _SCATTERED_URL.search(text):
        written = scattered[0].rstrip(".,; ")
        return [Identifier(scattered.start(), scattered.start() + len(written), "url", _SPACE.sub("", written))]
    return [Identifier(link.start, link.end, "url", link.url) for link in find_addresses(text.replace("\n", " "))]


def _find_dois(text: str) -> Iterator[Identifier]:
    position = 0
    while opening := _DOI.search(text, position):
        start = opening.start()
        position = max(start + len(_trimmed(text[start : _doi_end(text, opening.end())])), opening.end())
        if position > opening.end():
            yield Identifier(start, position, "doi", canonical_doi(text[start:position]))


def canonical_doi(written: str) -> str:
    doi = _SPACE.sub("", unquote(written)).replace("–", "-").replace("‐", "-").lower()
    if doi.startswith("10.1101/"):  # bioRxiv's links add a version, which is no part of the DOI
        doi = re.sub(r"(?<=\d{6})v\d+(?:\.full|\.pdf|\.abstract)*$", "", doi)
    return doi.replace("&lt;", "<").replace("&gt;", ">")


def _doi_end(text: str, start: int) -> int:
    """PDFs break a DOI at a line's end, so a following word is part of it if no other field looks like that word."""
    end = _piece_end(text, start)
    for _ in range(_MOST_BREAKS):
        resumed = end + 1 + text.startswith("\n", end + 1)
        word = text[resumed : _piece_end(text, resumed)] if text[end : end + 1].isspace() else ""
        lacks_digits = not re.search(r"\d", text[start:end])
        if not (_REST_OF_DOI.match(word) or (lacks_digits and word.islower())) or text[end - 1] in ";]":
            break
        is_unfinished = lacks_digits or text[end - 1] in "-/_(–"
        is_last = not text[resumed + len(word) : resumed + len(word) + 2].strip() and not _YEAR_OR_PAGES.fullmatch(word)
        if not (is_unfinished or is_last or re.search(r"\w[./]\w|^\.", word)):
            break
        end = resumed + len(word)
    return end


def _piece_end(text: str, start: int) -> int:
    piece = _DOI_PIECE.match(text, start)
    return piece.end() if piece else start


def _trimmed(doi: str) -> str:
    """Without the punctuation around it and what a publisher's link adds. Brackets that pair up are part of a DOI."""
    if _PLAIN_DOI.fullmatch(doi):
        return doi.rstrip(".")
    doi = re.split(r"\?|\[(?!\d)|(?<!-)#|&(?![lg]t;)|/(?:abstract|full|e?pdf|meta)\b|\.pdf\b", doi)[0]
    while doi[-1] in ".;:'`([<" or any(doi[-1] == b and doi.count(b) > doi.count(a) for a, b in ("()", "[]", "<>")):
        doi = doi[:-1]
    return doi
