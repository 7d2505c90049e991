"""Web addresses and DOIs in text from PDFs, where spaces fall inside them and the next words stick to them."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

LENGTH_LIMIT = 400  # an address is cut here, which keeps the work linear


class Address(NamedTuple):
    start: int
    end: int
    url: str  # without spaces, and with a scheme
    doi: str | None  # bare, if the address is or holds one


_BARE_HOSTS = r"(?:github|gitlab|figshare)\.com|(?:bitbucket|zenodo|datadryad|doi)\.org|osf\.io|huggingface\.co"
_START = re.compile(
    rf"""(?=[hHfwWgGbzdo1])
    (?: (?:[hH]ttps?|HTTPS?|ftp)\ ?:\ ?/\ ?/\ ?(?=\w)
      | (?<![A-Za-z./@-])(?:(?:www|WWW)\.\ ?(?=\w)|(?i:{_BARE_HOSTS})(?=\ ?/))
      | (?<![\d.])10\.\ ?\d{{4,5}}\ ?/\ ?(?=\w) )""",
    re.VERBOSE,
)
_CHARACTERS = r"(?:(?!https?\ ?:|ftp://)[A-Za-z0-9_.,;:/?#@!$&*+=%~˜∼()\[\]‐–-])"
_PIECE = re.compile(rf"{_CHARACTERS}{{0,{LENGTH_LIMIT}}}")
_STUCK_HEADINGS = (
    "Acknowledg|Author|Availability|Abbreviations|Additional|Appendix|Competing|Conflict|Consent|Contribut|Declaration"
    "|Disclosure|Ethic|Funding|Supplementa|Supporting|References|Received|Publisher|Informed|Institutional"
)
_STUCK = re.compile(
    rf"""(?<![/_=-])(?:{_STUCK_HEADINGS}|{_STUCK_HEADINGS.upper()}|(?:Open|Data|Code|ORCID|DATA|CODE)(?=\ (?i:
        practices|access|availab|sharing|and\ |iD)))
    | (?<=[a-z0-9/)])[.,;]\d{{0,2}}(?:[A-Z][a-z]+|A|I)(?=,?\ [A-Za-z]|-[a-z]+\ )  # the next sentence
    | (?<=[a-z0-9/])(?:The|This|These|We|Our|All|In|For|It|Note|Notes|Some|There|See)(?=\ [a-z0-9])
    | (?:(?<=\.html)|(?<=\.htm)(?!l)|(?<=\.php)|(?<=\.pdf)|(?<=\.org)|(?<=\.com)|(?<=\.edu)|(?<=\.gov)|(?<=\.net))
      (?:[A-Z]|\d{{1,2}}(?![\w/]))
    | (?<=[a-z/])[.,]\d{{1,2}}(?=\s|$)  # a footnote's number
    | \[\d{{1,3}}[\],–-]  # a citation
    | (?<=/)(?:Although|However|Here|Since|While|When|Because|Also|As|To|An?)(?=,?\ [a-z])
    | [,;](?=[A-Za-z]{{3}})""",
    re.VERBOSE,
)
_WHOLE_HOST = re.compile(r"(?:\w+://)?(?:www\.)?+(?:[\w-]+\.)+(?:com|org|net|edu|gov|info|int|bio|[a-z]{2})\.?", re.I)
_REST_OF_HOST = re.compile(r"[\w-]*(?:\.[a-z][\w-]+)+|[a-z]{2,3}/|(?:com|org|net|edu|gov|io|uk)\b")
_NEEDS_MORE = re.compile(
    r"(?:[_=?&#~˜∼-]|(?:github\.com|gitlab\.com|bitbucket\.org)/(?:[\w-]+/)?|(?:osf\.io|doi\.org|records?)/"
    r"|10\.(?:\d{4,5}/(?:[a-z.]+[./]|m9\.|m9\.figshare\.)?)?)$",
    re.I,
)
_PATH_LIKE = re.compile(r"(?!and/or|e\.g|i\.e)[\w%-]*(?:[/_=]|\.[a-z]{2}|\.\d{4}|[a-z]\d|\d[a-z]{1,3}\d)")
_PROSE = re.compile(
    r"(?:and|or|the|a|an|in|on|at|to|for|of|with|under|as|is|are|was|were|which|that|we|this|these|our|all|by|from|it"
    r"|using|see|where|\d{1,2})(?![\w/-]|\.\w)|[(\[,;:)\]]",
    re.I,
)
_DOI = re.compile(r"(?<![\d.])10\.\d{4,5}/[^?#&]*[^?#&/.]")
_PAGE_OF_DOI = re.compile(r"/(?:abstract|full|pdf|epdf|suppinfo|meta)$")
_PLAIN = str.maketrans({" ": None, "˜": "~", "∼": "~", "‐": "-", "–": "-"})


def find_addresses(text: str, start: int = 0, end: int | None = None) -> Iterator[Address]:
    """The URLs and DOIs of text[start:end], in order."""
    end = len(text) if end is None else end
    while opening := _START.search(text, start, end):
        start = _address_end(text, opening, min(end, opening.start() + LENGTH_LIMIT))
        written = text[opening.start() : start].translate(_PLAIN)
        if "." in written and start > opening.end():
            yield Address(opening.start(), start, _with_scheme(written), _doi_in(written))
        start = max(start, opening.end())


def _address_end(text: str, opening: re.Match[str], limit: int) -> int:
    start, position = opening.span()
    while piece := _PIECE.match(text, position, limit):
        stuck = _STUCK.search(text, position, min(piece.end() + 16, limit))
        stop = stuck.start() if stuck and stuck.start() < piece.end() else piece.end()
        position = stop = _before_unpaired_bracket(text, start, stop)
        following = (
            _PIECE.match(text, stop + 1, limit) if stop == piece.end() and text[stop : stop + 1] == " " else None
        )
        if not following or not _continues(text[start:stop].replace(" ", ""), following[0]):
            break
        position += 1
    return start + len(text[start:position].rstrip(".,;:!?([*-– "))


def _before_unpaired_bracket(text: str, start: int, end: int) -> int:
    opened: list[int] = []
    for bracket in re.finditer(r"[()\[\]]", text[start:end]):
        if bracket[0] in "([":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            return start + bracket.start()
    return start + opened[0] if opened else end


def _continues(address: str, word: str) -> bool:
    """Whether the space between the two is a line break inside one address."""
    if not word or word.startswith("www.") or address[-1] in ",;:)]":
        return False
    if re.match(r"[./][a-z0-9]|[~˜∼_?=]|/[A-Z]", word):
        return True
    if "/" not in address.split("//")[-1]:
        is_cut = not _WHOLE_HOST.fullmatch(address) or (address.endswith(".") and "/" in word)
        return is_cut and bool(_REST_OF_HOST.match(word))
    if _PROSE.match(word):
        return False
    if _NEEDS_MORE.search(address[-60:]):
        return True
    if address.endswith("/"):
        return bool(_PATH_LIKE.match(word) or re.fullmatch(r"[\w-]+[.)]+", word))
    if address.endswith("."):
        return bool(re.match(r"(?:html?|php|cgi|pdf|aspx?)\b|[a-z0-9][\w.-]*/\w", word))
    is_cut_doi = re.search(r"10\.\d{4,5}/(?:m9)?\D*$", address) and re.search(r"\d{3}", word)
    return bool(is_cut_doi or ("=" in address and re.match(r"[0-9a-f]{12}", word)))


def _with_scheme(written: str) -> str:
    if written.startswith("10."):
        return f"https://doi.org/{written}"
    scheme, separator, rest = written.partition("://")
    return f"{scheme.lower()}://{rest}" if separator and scheme.isalpha() else f"https://{written}"


def _doi_in(written: str) -> str | None:
    doi = _DOI.search(unquote(written))
    return _PAGE_OF_DOI.sub("", doi[0]) if doi else None
