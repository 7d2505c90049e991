"""A paper with what extractors have worked out about its text, each thing at first use and only once."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

from paperlode.paper import Block, Paper
from paperlode.text.sections import classify_headings
from paperlode.text.sentences import split_sentences
from paperlode.text.tokens import Tokens, tokenize

CONTEXT_LIMIT = 500  # characters on each side of a finding, so that a text without full stops is not copied whole
T = TypeVar("T")


class Document:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.text = paper.text
        self._block_starts = [block.start for block in paper.blocks]
        self._sentences: dict[Block, list[tuple[int, int]]] = {}
        self._analyses: dict[Callable[[Document], Any], Any] = {}

    @cached_property
    def tokens(self) -> Tokens:
        """The tokens of all blocks."""
        return tokenize(self.text, [(block.start, block.end) for block in self.paper.blocks])

    @cached_property
    def _heading_classes(self) -> list[str]:
        return classify_headings(self.paper.headings)

    def once(self, analyse: Callable[["Document"], T]) -> T:
        """The result of an analysis that several extractors need."""
        if analyse not in self._analyses:
            self._analyses[analyse] = analyse(self)
        return cast(T, self._analyses[analyse])

    def block_at(self, offset: int) -> Block | None:
        index = bisect_right(self._block_starts, offset) - 1
        return self.paper.blocks[index] if index >= 0 and offset < self.paper.blocks[index].end else None

    def sentences(self, block: Block) -> list[tuple[int, int]]:
        if block not in self._sentences:
            self._sentences[block] = list(split_sentences(self.text, block.start, block.end))
        return self._sentences[block]

    def sentence_around(self, start: int, end: int) -> tuple[int, int]:
        """The offsets of the sentence, or sentences, that hold text[start:end]."""
        block = self.block_at(start)
        if block is None or not (sentences := self.sentences(block)):
            return start, end
        first = sentences[max(bisect_right(sentences, (start, len(self.text))) - 1, 0)]
        last = sentences[max(bisect_right(sentences, (end, 0)) - 1, 0)]
        return max(min(first[0], start), start - CONTEXT_LIMIT), min(max(last[1], end), end + CONTEXT_LIMIT)

    def section(self, offset: int) -> str | None:
        block = self.block_at(offset)
        return None if block is None or block.heading is None else self.paper.headings[block.heading].text

    def section_class(self, offset: int) -> str:
        block = self.block_at(offset)
        if block is not None and block.kind in ("title", "abstract"):
            return "abstract"
        return "other" if block is None or block.heading is None else self._heading_classes[block.heading]
