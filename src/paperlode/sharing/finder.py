"""Finding the passages of a paper that matter, and the repositories and accessions in each."""

import re
from collections.abc import Iterator, Sequence

from paperlode.sharing.accessions import Context, ambiguous_accessions, evident_accessions, expand_ranges
from paperlode.sharing.addresses import AddressBook, unlisted_doi
from paperlode.sharing.passages import Hit, Passage, find_passages
from paperlode.sharing.prefilter import Prefilter, Signal, plain
from paperlode.sharing.repositories import Repository
from paperlode.text.document import Document
from paperlode.text.urls import find_addresses

ACRONYM_REACH = 40  # characters between an acronym and the word that shows it to be a repository's
_DATABASE_WORD = re.compile(
    r"accession|\bacc\b|data ?(?:base|sets?|bank)|reposit|deposit|submitted to|upload|download|archive|\bncbi|\bebi\b"
    r"|\bentr(?:y|ies)|\bids?\b|\bcodes?\b|identifier|\bseries\b|preregist|coordinates",
    re.I,
)
_AVAILABLE_AT = re.compile(r"(?:available|accessible|accessed|found) (?:at|on|in|from|via|through)\b")
_LABEL_AFTER = re.compile(r"\W{0,2}(?:accession|repository|database|ids?\b|codes?\b|entry)", re.I)
_DEPOSIT_BEFORE = re.compile(r"(?:deposited|uploaded|available) (?:in|at|to|on) (?:the )?\|(?:[.,;(]| [(a]| und|$)")
_DATA_DOI = re.compile(r"\bdata(?:\ ?sets?|base)?\b|reposit|deposit|archived", re.I)
_DATA_REFERENCE = re.compile(r"[\[(]data ?set[\])]|\bdata (?:from|for):|\. data ?set\.|data repository", re.I)
_REFERENCE_WORTH_READING = re.compile(r"osf\.io|zenodo\.org|figshare\.com|data\.mendeley|ata ?set[\]).]|ata f\w+:")
_DOI_PREFIX = re.compile(r"10\.\d{4,5}(?= ?/$)")
Anchors = dict[Repository, bool]  # the repositories that a passage speaks of, and whether it names each


class Finder:
    def __init__(self, repositories: Sequence[Repository]) -> None:
        self._prefilter = Prefilter(repositories)
        self._addresses = AddressBook(repositories)
        self._rank = {repository: rank for rank, repository in enumerate(repositories)}

    def find(self, document: Document) -> tuple[str, list[Passage]]:
        """The paper's plain text, and its passages with their addresses and hits."""
        text = plain(document.text)
        passages = find_passages(document, self._prefilter.scan(text))
        passages = [each for each in passages if each.kind != "reference" or self._may_cite_data(text, each)]
        own_doi = (document.paper.metadata.doi or " ").lower()
        for passage in passages:
            self._add_evident_hits(text, passage, own_doi)
        certain = {hit.repository for passage in passages for hit in passage.hits}
        previous, carried = None, Anchors()
        for passage in passages:
            if passage.kind != "reference":
                passage.hits += _acronyms(text, passage, certain)
                follows = previous is not None and passage.before == (previous.start, previous.end)
                carried = self._add_ambiguous_hits(text, passage, carried if follows else {})
            passage.hits.sort(key=lambda hit: hit[:2])
            previous = passage
        expand_ranges(passages)
        return text, passages

    def _may_cite_data(self, text: str, entry: Passage) -> bool:
        """Most entries have a DOI, and few of them are a dataset's."""
        for end, signal in entry.signals:
            if signal.kind in ("accession", "name"):
                return True
            prefix = _DOI_PREFIX.search(text, max(end - 10, 0), end) if not signal.text else None
            if prefix and self._addresses.has_prefix(prefix[0]):
                return True
        return bool(_REFERENCE_WORTH_READING.search(text, entry.start, entry.end))

    def _add_evident_hits(self, text: str, passage: Passage, own_doi: str) -> None:
        if any(signal.kind in ("address", "name") for _, signal in passage.signals):
            passage.addresses = list(find_addresses(text, passage.start, passage.end))
        for address in passage.addresses:
            hit = self._addresses.hit(address)
            if not hit and address.doi and not address.doi.lower().startswith(own_doi):
                cue = _DATA_REFERENCE if passage.kind == "reference" else _DATA_DOI
                hit = unlisted_doi(address) if passage.zone or cue.search(text, passage.start, passage.end) else None
            if hit and (hit.accession or passage.kind != "reference"):
                passage.hits.append(hit)
        shaped = {
            signal.repository for _, signal in passage.signals if signal.kind == "accession" and signal.repository
        }
        for repository in sorted(shaped, key=self._rank.__getitem__):
            _claim(passage, list(evident_accessions(text, passage.start, passage.end, repository)))
        if passage.kind != "reference":
            passage.hits += _names(text, passage, "name")

    def _add_ambiguous_hits(self, text: str, passage: Passage, carried: Anchors) -> Anchors:
        """Returns the repositories that the next passage may go on speaking of."""
        ends: dict[Repository, list[int]] = {}
        for hit in passage.hits:
            if hit.accession is None:
                ends.setdefault(hit.repository, []).append(hit.end)
        named = dict.fromkeys(ends, True)
        for hit in passage.hits:
            if hit.accession and hit.repository in named:
                ends[hit.repository].append(hit.end)  # "EMD-1234 and 1235"
        for end, signal in passage.signals:
            if signal.kind == "context" and signal.repository:
                ends.setdefault(signal.repository, []).append(end)
        in_table = passage.kind == "table"
        anchors = {each: each in named or carried.get(each, False) for each in [*ends, *carried]}
        for repository in sorted(anchors, key=lambda each: (not anchors[each], self._rank[each])):
            if repository.ambiguous_accession:
                start = min(ends[repository]) if in_table and repository not in carried else passage.start
                context = Context(ends.get(repository, []), anchors[repository], in_table)
                _claim(passage, list(ambiguous_accessions(text, start, passage.end, repository, context)))
        return anchors if in_table else named


def _claim(passage: Passage, hits: list[Hit]) -> None:
    """Add the accessions that are not part of an address, or of another accession, that is already understood."""
    taken = {offset for hit in passage.hits if hit.accession for offset in range(hit.start, hit.end)} if hits else ()
    passage.hits += [hit for hit in hits if hit.start not in taken]


def _names(text: str, passage: Passage, kind: str) -> list[Hit]:
    hits: list[Hit] = []
    for end, signal in passage.signals:
        start = end - len(signal.text)
        if signal.kind == kind and signal.repository and _is_whole_name(text, start, end, signal, passage):
            hits.append(Hit(start, end, signal.repository, None, "name"))
    return hits


def _is_whole_name(text: str, start: int, end: int, signal: Signal, passage: Passage) -> bool:
    if start < passage.start or text[start:end].lower() != plain(signal.text).lower():
        return False
    if start > passage.start and text[start - 1].isalpha():
        return False
    if end < passage.end and text[end].isalpha() and not re.match(r"[A-Z][a-z]{2}|IDs?\b|id\b", text[end : end + 4]):
        return False
    return not any(address.start <= start < address.end for address in passage.addresses)


def _acronyms(text: str, passage: Passage, certain: set[Repository]) -> Iterator[Hit]:
    """An acronym counts only with support, since PDB is also a broth and GEO an orbit."""
    for hit in _names(text, passage, "acronym"):
        pattern, after = hit.repository.ambiguous_accession, text[hit.end : min(hit.end + 20, passage.end)]
        if pattern and re.match(rf"[\s:#=(_-]{{0,3}}(?:{pattern})\b", after):
            yield hit
        elif text[hit.start : hit.end] in hit.repository.acronyms:
            near = max(hit.start - ACRONYM_REACH, passage.start), min(hit.end + ACRONYM_REACH, passage.end)
            is_vouched = _DATABASE_WORD.search(text, *near) or _AVAILABLE_AT.search(text, near[0], hit.start)
            if hit.repository in certain or is_vouched or (pattern and passage.kind == "table"):
                yield hit
        elif _LABEL_AFTER.match(after) or _DEPOSIT_BEFORE.search(
            text[max(hit.start - 30, 0) : hit.start] + "|" + after
        ):
            yield hit
