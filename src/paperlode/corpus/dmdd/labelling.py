"""Weak labels in two stages: a paper's own datasets everywhere, then any dataset in the sentences that name one."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby

import msgspec

from paperlode.catalogs.entity import Entity
from paperlode.catalogs.matcher import Match, Matcher, longest_matches
from paperlode.paper import Block, Paper
from paperlode.text.document import Document
from paperlode.training.span_files import LabelledSpan

_SEPARATOR = "\n\n"
_PLAIN_NAME = re.compile(r"[A-Z]?[a-z ]+\.?|[A-Z]{1,4}")
_DATA_WORD = re.compile(r"(?i)\b(?:data ?(?:set|base)s?|corp(?:us|ora)|benchmarks?|(?:train|evaluat|test|tun)\w* on)\b")
_NEARBY = 60  # characters


class Section(msgspec.Struct, gc=False):
    start: int
    end: int
    name: str | None


class LabelledPaper(msgspec.Struct, gc=False):
    id: str
    text: str
    sections: list[Section]
    sentences: list[tuple[int, int]]
    datasets: list[str]  # the document-level labels
    spans: list[LabelledSpan]  # each with its `entity` and `stage`
    named: list[str]  # the entities that are labelled, or may well be meant by a name
    unlabelled: list[int]  # where such names start that have no label


class Labeller:
    def __init__(self, entities: Sequence[Entity]) -> None:
        self._matcher = Matcher(entities)

    def label(self, paper: Paper, datasets: Collection[str] | None = None) -> LabelledPaper:
        """`datasets` are the ids of the paper's own datasets: by default, of those that it names unambiguously."""
        document = Document(running_text(paper))
        matches = sorted(self._matcher.find_in(document), key=_preference)
        likely = longest_matches(match for match in matches if not match.ambiguous)
        certain = (match for match in likely if _is_certain(match, document))
        own = {match.entity.id for match in certain} if datasets is None else set(datasets)
        hits = longest_matches(match for match in matches if match.entity.id in own)
        hit_sentences = {document.sentence_around(hit.start, hit.end) for hit in hits}
        candidates = [
            match
            for match in matches
            if match.entity.id in own
            or (
                _is_credible(match, document.text) and document.sentence_around(match.start, match.end) in hit_sentences
            )
        ]
        mentions = longest_matches(sorted(candidates, key=lambda m: (m.start, -m.end, m.entity.id not in own)))
        labelled = {mention.start for mention in mentions}
        return LabelledPaper(
            paper.id,
            document.text,
            _sections(document),
            [sentence for block in document.paper.blocks for sentence in document.sentences(block)],
            sorted(own),
            [_span(mention, own) for mention in mentions],
            sorted({match.entity.id for match in mentions + likely}),
            [match.start for match in likely if match.start not in labelled],
        )


def running_text(paper: Paper) -> Paper:
    """The paper's prose alone, joined: no author lines, tables or bibliography, whose names would go unlabelled."""
    kept = [block for block in paper.blocks if block.kind != "table"]
    blocks, start = [], 0
    for block in kept:
        blocks.append(Block(start, start + block.end - block.start, block.kind, block.heading))
        start = blocks[-1].end + len(_SEPARATOR)
    text = _SEPARATOR.join(paper.text[block.start : block.end] for block in kept)
    return Paper(paper.id, text, blocks, paper.headings)


def _is_certain(match: Match, document: Document) -> bool:
    """A name that could as well be a person, a place or any acronym ("Texas", "PET") needs a word about data nearby."""
    if not _PLAIN_NAME.fullmatch(document.text, match.start, match.end):
        return True
    start, end = document.sentence_around(match.start, match.end)
    return bool(_DATA_WORD.search(document.text, max(start, match.start - _NEARBY), min(end, match.end + _NEARBY)))


def _is_credible(match: Match, text: str) -> bool:
    """An ambiguous name must be spelled as the catalogue spells it: "SGD", but not "wild" for WILDS."""
    return not match.ambiguous or text[match.start : match.end] in match.entity.base_names


def _preference(match: Match) -> tuple[int, int, bool, int]:
    return match.start, -match.end, match.ambiguous, -match.entity.papers


def _span(match: Match, own: Collection[str]) -> LabelledSpan:
    stage = 1 if match.entity.id in own else 2
    return LabelledSpan(match.start, match.end, "dataset", {"entity": match.entity.id, "stage": stage})


def _sections(document: Document) -> list[Section]:
    def name(block: Block) -> str | None:
        return block.kind if block.kind in ("title", "abstract") else document.section(block.start)

    runs = ((heading, list(blocks)) for heading, blocks in groupby(document.paper.blocks, name))
    return [Section(blocks[0].start, blocks[-1].end, heading) for heading, blocks in runs]
