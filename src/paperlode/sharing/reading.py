"""A paper's passages, with what is worked out about each: its wording, and what it is about."""

import re
from bisect import bisect_right
from functools import cached_property

from paperlode.sharing.finder import Finder
from paperlode.sharing.passages import Hit, Passage
from paperlode.sharing.repositories import Repository
from paperlode.sharing.wording import Wording, read_passage, read_words
from paperlode.text.document import Document
from paperlode.text.urls import Address

OPENING = 3000  # characters that hold a paper's title, authors and abstract
_FOOTNOTE_NUMBER = re.compile(r"(?<!\d)(\d{1,2}) ?$")


class Reading:
    def __init__(self, document: Document, finder: Finder) -> None:
        self.document = document
        self.text, self.passages = finder.find(document)
        self._starts = [passage.start for passage in self.passages]
        self._wordings: dict[Passage, Wording] = {}
        self._clauses: dict[Passage, list[Wording]] = {}

    def passage_at(self, offset: int) -> Passage | None:
        index = bisect_right(self._starts, offset) - 1
        return self.passages[index] if index >= 0 and offset < self.passages[index].end else None

    def wording(self, passage: Passage) -> Wording:
        if passage not in self._wordings:
            self._wordings[passage] = read_passage(self.text, passage)
        return self._wordings[passage]

    def clauses(self, passage: Passage) -> list[Wording]:
        if passage not in self._clauses:
            self._clauses[passage] = self.wording(passage).clauses()
        return self._clauses[passage]

    def wording_before(self, passage: Passage) -> Wording:
        """That of the sentence before the passage, in the same paragraph."""
        if passage.before is None or passage.kind == "table":
            return Wording([], [])
        before = self.passage_at(passage.before[0])
        return self.wording(before) if before else read_words(self.text, *passage.before)

    @cached_property
    def opening_words(self) -> set[str]:
        return set(read_words(self.text, 0, OPENING).words)

    @cached_property
    def cited_records(self) -> int:
        return sum(passage.kind == "reference" and bool(passage.hits) for passage in self.passages)

    @cached_property
    def footnotes(self) -> dict[str, Address]:
        """The footnotes that are an address, by their number."""
        addresses = (each for passage in self.passages if passage.kind == "back_matter" for each in passage.addresses)
        marks = ((_FOOTNOTE_NUMBER.search(self.text, max(each.start - 4, 0), each.start), each) for each in addresses)
        return {mark[1]: address for mark, address in marks if mark}

    @cached_property
    def cases(self) -> dict[Repository, list[Hit]]:
        """All hits of each repository."""
        cases: dict[Repository, list[Hit]] = {}
        for hit in (hit for passage in self.passages for hit in passage.hits):
            cases.setdefault(hit.repository, []).append(hit)
        return cases
