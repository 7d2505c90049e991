"""Cutting a labelled paper into the sequences that a tagger is trained on."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from paperlode.corpus.dmdd.labelling import LabelledPaper
from paperlode.corpus.settings import Unit
from paperlode.training.label_formats.tags import Offsets, token_offsets
from paperlode.training.span_files import Example, LabelledSpan

WINDOW_TOKENS = 512
WINDOW_OVERLAP = round(0.05 * WINDOW_TOKENS)


def cut(paper: LabelledPaper, unit: Unit, negative_share: float, rng: random.Random) -> list[Example]:
    """Every sequence with a mention and, in text order among them, negatives up to the wanted share.

    A sequence with an unambiguous name but no label would teach the wrong thing, and is never a negative.
    """
    starts = [span.start for span in paper.spans]
    positives, negatives = [], []
    for stretch in _stretches(paper, unit):
        if _within(starts, stretch):
            positives.append(stretch)
        elif not _within(paper.unlabelled, stretch):
            negatives.append(stretch)
    if negative_share < 1:
        wanted = int(len(positives) * negative_share / (1 - negative_share) + rng.random())  # right on average
        negatives = rng.sample(negatives, min(wanted, len(negatives)))
    return [_example(paper, stretch, _within(starts, stretch)) for stretch in sorted(positives + negatives)]


def _within(offsets: Sequence[int], stretch: Offsets) -> range:
    """The indices of the sorted offsets that lie in the stretch."""
    return range(bisect_left(offsets, stretch[0]), bisect_left(offsets, stretch[1]))


def _example(paper: LabelledPaper, stretch: Offsets, indices: range) -> Example:
    start, end = stretch
    own = (paper.spans[index] for index in indices)
    spans = [LabelledSpan(span.start - start, span.end - start, span.label, span.extra) for span in own]
    section = paper.sections[bisect_right(paper.sections, start, key=lambda each: each.start) - 1]
    return Example(paper.text[start:end], spans, paper.id, section.name, extra={"start": start})


def _stretches(paper: LabelledPaper, unit: Unit) -> Iterator[Offsets]:
    if unit == "section":
        return ((section.start, section.end) for section in paper.sections)
    return _sentences(paper) if unit == "sentence" else _windows(paper)


def _splits_a_mention(paper: LabelledPaper, offset: int) -> bool:
    before = bisect_left(paper.spans, offset, key=lambda span: span.start)
    return before > 0 and paper.spans[before - 1].end > offset


def _sentences(paper: LabelledPaper) -> Iterator[Offsets]:
    """A full stop inside a name ends no sentence."""
    opening = None
    for start, end in paper.sentences:
        opening = start if opening is None else opening
        if not _splits_a_mention(paper, end):
            yield opening, end
            opening = None


def _windows(paper: LabelledPaper) -> Iterator[Offsets]:
    """An edge that would split a mention moves to that mention's start."""
    tokens = token_offsets(paper.text, paper.spans)
    edges = [index for index, (start, _) in enumerate(tokens) if not _splits_a_mention(paper, start)] + [len(tokens)]

    def edge_by(limit: int, after: int) -> int:
        return edges[max(bisect_right(edges, limit) - 1, bisect_right(edges, after))]

    first = stop = 0
    while stop < len(tokens):
        stop = edge_by(first + WINDOW_TOKENS, first)
        yield tokens[first][0], tokens[stop - 1][1]
        first = edge_by(stop - WINDOW_OVERLAP, first)
