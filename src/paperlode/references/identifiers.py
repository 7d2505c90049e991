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
_DOI_PIECE = re.compile(r"(?:(?!https?:|doi:|PMID|arXiv:)[!#-+\--z‐–]){0,200}")
_SHORT_DOI = re.compile(r"(?i)doi(?:\.org/|:? ?(?=10/))((?:10/)?[a-z0-9]{4,10})(?![\w/]|\.\s?\d)")
_REST_OF_DOI = re.compile(r"(?![A-Z][a-z]|pp?\.|[\[(]\D|\(\d{4}\)(?:\W|$))\S*\d")
_YEAR_ALONE = re.compile(r"(?:19|20)\d\d[.;:]?")
_ARXIV_ID = r"(\d\d(?:0[1-9]|1[0-2])\s?\.\s?\d{4,5}(?!\d)|[a-z]{2,8}(?:-\s?[a-z]{2,3})?(?:\.[A-Z]{2})?\s?/\s?\d{7}(?!\d))(?:v\d\d?)?"
_ARXIV = re.compile(rf"(?:(?i:ar-?\s?xiv)(?:\.org/(?:abs|pdf))?|abs(?=/))[\s:/.,\[]{{0,4}}(?:abs/)?({_ARXIV_ID})")
_OLD_ARXIV = re.compile(rf"\b(?=(?:hep|astro|cond|quant|gr|nucl|math|physics|nlin|cs|q)\b)({_ARXIV_ID})")
_ARXIV_CUE = re.compile(r"[xX][iI][vV]|abs/")
_PMID = re.compile(
    r"(?:PMID|pmid|Pub[mM]ed(?: ID)?|Medline|pubmed(?:\.ncbi\.nlm\.nih\.gov)?(?=/))[\s:/]{0,3}(\d{4,8})(?!\d)"
)
_ISBN = re.compile(r"(?:ISBN|isbn)(?:-1[03](?=[: ]))?[\s:]{0,3}((?:97[89][-–‐ ]?)?(?:\d[-–‐ ]?){9}[\dXx])")
_SPACE = re.compile(r"\s")


def find_identifiers(text: str) -> list[Identifier]:
    """All identifiers, the commoner kinds first. A link to doi.org is a DOI and no web address."""
    found = list(find_dois(text)) if "/" in text or "%" in text else []
    if "/" in text and "doi" in text.lower() and not found and (short := _SHORT_DOI.search(text)):
        found.append(Identifier(*short.span(1), "doi", "10/" + short[1].lower().removeprefix("10/")))
    if arxiv := (_ARXIV_CUE.search(text) and _ARXIV.search(text)) or ("/" in text and _OLD_ARXIV.search(text)):
        found.append(Identifier(*arxiv.span(1), "arxiv", _SPACE.sub("", arxiv[2])))
    if pmid := _PMID.search(text):
        found.append(Identifier(*pmid.span(1), "pmid", pmid[1]))
    if ("ISBN" in text or "isbn" in text) and (isbn := _ISBN.search(text)):
        found.append(Identifier(*isbn.span(1), "isbn", re.sub(r"[^\dX]", "", isbn[1].upper())))
    if text.count("http") + text.count("www.") + text.count("ftp:") > text.count("doi.org"):
        links = (link for link in find_addresses(text.replace("\n", " ")) if "doi.org" not in link.url)
        found += [Identifier(link.start, link.end, "url", link.url) for link in links]
    return found


def find_dois(text: str) -> Iterator[Identifier]:
    position = 0
    while opening := _DOI.search(text, position):
        start = opening.start()
        position = max(start + len(_trimmed(text[start : _doi_end(text, opening.end())])), opening.end())
        if position > opening.end():
            yield Identifier(start, position, "doi", canonical_doi(text[start:position]))


def canonical_doi(written: str) -> str:
    doi = _SPACE.sub("", unquote(written)).replace("–", "-").replace("‐", "-").lower()
    return doi.replace("&lt;", "<").replace("&gt;", ">")


def _doi_end(text: str, start: int) -> int:
    """PDFs break a DOI at a line's end, so a following word is part of it if no other field looks like that word."""
    end = _piece_end(text, start)
    for _ in range(3):
        resumed = end + 1 + text.startswith("\n", end + 1)
        word = text[resumed : _piece_end(text, resumed)] if text[end : end + 1].isspace() else ""
        if not _REST_OF_DOI.match(word) or text[end - 1] in ";]":
            break
        is_unfinished = text[end - 1] in "-/_(–" or not re.search(r"\d", text[start:end])
        is_last = not text[resumed + len(word) : resumed + len(word) + 2].strip() and not _YEAR_ALONE.fullmatch(word)
        if not (is_unfinished or is_last or re.search(r"\w[./]\w|^\.", word)):
            break
        end = resumed + len(word)
    return end


def _piece_end(text: str, start: int) -> int:
    piece = _DOI_PIECE.match(text, start)
    return piece.end() if piece else start


def _trimmed(doi: str) -> str:
    """Without the punctuation around it and what a publisher's link adds. Brackets that pair up are part of a DOI."""
    doi = re.split(r"\?|\[(?!\d)|(?<!-)#|&(?![lg]t;)|/(?:abstract|full|e?pdf|meta)\b|\.pdf\b", doi)[0]
    while doi[-1] in ".;:'`([<" or any(doi[-1] == b and doi.count(b) > doi.count(a) for a, b in ("()", "[]", "<>")):
        doi = doi[:-1]
    return doi
