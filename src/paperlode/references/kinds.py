"""What kind of work an entry cites, as a CSL type, and whether it cites one at all."""

import re
from collections.abc import Mapping
from typing import Any

from paperlode.references.values import MEDIUM

MEETING = re.compile(
    r"\b(?:[pP]roc(?:eedings|s?\b)(?! of the (?:Nat|Roy|IEEE$)|\.? (?:Nat|R\b|Roy))|[cC]onf(?:erence|\b)"
    r"|[sS]ymp|[wW]orkshop|[cC]ongress|[mM]eeting|Colloquium|NIPS|NeurIPS|Advances in [nN]eural|AAAI|IJCAI|ICML|ICLR"
    r"|[CE]VPR|[IE]CCV|[EN]?A?ACL|EMNLP|COLING|LREC|ICASSP)"
)
_THESIS = re.compile(r"(?i)thesis|dissertation|\bdiss\b|thèse|\btesis\b|\btese\b|\bph\.? ?d\b")
_REPORT = re.compile(r"(?i)report|\brep\b|(?:working|discussion) paper|\bmemo|\bRFC\b|tech")
_PROSE = re.compile(
    r"(?i)\b(?:creative commons|open[- ]access article|all rights reserved|publisher[’']?s note|remains neutral"
    r"|(?:conflicts? of|competing) interests?(?::| statement| the)|authors? (?:declares?|contributions)|is permitted"
    r"|(?:received|obtained|earned) (?:the|his|her|a) [BMP]|research interests|is (?:currently|an? \w* ?professor)"
    r"|this (?:article|work|study|research|paper) (?:is|was|has)|submit your|supplementary (?:fig|table|material|info)"
    r"|we (?:thank|are grateful)|pre-publication history|copyright ©)|^(?:supplementa\w+ )?(?:fig(?:ure|\.)|table) S?\d"
    r"|\. Fig(?:ure|\.) \d+$"
)
_SELF_CITATION = re.compile(r"(?:Cite|to cite) this (?:article|paper)")
_SENTENCE_WORD = re.compile(r" (?:is|are|was|were|has|have|been|we|that|which|this|these|it|be) ")
_EVIDENCE = ("year", "doi", "arxiv", "pmid", "isbn", "url", "volume", "pages")


def venue_column(venue: str) -> str:
    """For a venue of which nothing else is known."""
    return "booktitle" if MEETING.search(venue) else "journal"


def kind_of(row: Mapping[str, Any]) -> str:
    if "[" in row["raw"] and (medium := MEDIUM.search(row["raw"])):
        return "dataset" if medium[1] else "software"
    if row["journal"] and not (row["arxiv"] and not row["volume"]):
        return "article-journal"
    if row["booktitle"]:
        return "paper-conference" if MEETING.search(row["booktitle"]) else "chapter"
    if row["note"] and _THESIS.search(row["note"]):
        return "thesis"
    if row["arxiv"]:
        return "article"
    if row["institution"] or (row["note"] and _REPORT.search(row["note"])):
        return "report"
    if row["publisher"] or row["isbn"] or row["location"] or row["edition"] or row["editors"]:
        return "book"
    return "webpage" if row["url"] else "document"


def is_reference(row: Mapping[str, Any]) -> bool:
    """False for the licences, biographies, captions and scraps that PDF parsers file under references."""
    raw = row["raw"]
    if " this " in raw and _SELF_CITATION.search(raw, 0, 120):
        return False
    if row["year"] and (row["volume"] or row["pages"] or row["doi"]) and row["authors"] and len(raw) < 600:
        return True
    if not (row["year"] and row["authors"] and (row["journal"] or row["booktitle"])) and _PROSE.search(raw):
        return False
    if not (row["title"] or row["authors"] or row["editors"]):
        return any(row[name] for name in ("doi", "arxiv", "pmid", "isbn", "url")) or bool(
            row["journal"] and row["year"]
        )
    has_evidence = any(row[name] for name in _EVIDENCE)
    if len(_SENTENCE_WORD.findall(raw)) >= (7 if has_evidence else 2):
        return False
    parts = ("authors", "title", "journal", "booktitle", "publisher", "institution", "note")
    return has_evidence or len(row["authors"]) > 2 or sum(bool(row[name]) for name in parts) > 1
