"""Labelled examples as sequences of words with BIO tags."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from paperlode.models.sequences import OUTSIDE, Passage, Row, Unit, passages
from paperlode.training.span_files import Example, LabelledSpan


class TaggedWords(NamedTuple):
    words: list[str]
    tags: list[str]


def as_rows(examples: Iterable[Example]) -> list[Row]:
    return [Row(example.text, example.doc, example.section) for example in examples]


def tagged_sequences(
    examples: Sequence[Example], labels: Collection[str], unit: Unit, *, mark_starts: bool
) -> list[TaggedWords]:
    """Without `mark_starts`, `B-` only parts neighbours with one label, which leaves a CRF half as many tags."""
    spans = [_outermost(span for span in example.spans if span.label in labels) for example in examples]
    return [TaggedWords(each.words, _tags(each, spans, mark_starts)) for each in passages(as_rows(examples), unit)]


def tag_set(sequences: Iterable[TaggedWords]) -> list[str]:
    return [OUTSIDE, *sorted({tag for sequence in sequences for tag in sequence.tags} - {OUTSIDE})]


def _outermost(spans: Iterable[LabelledSpan]) -> list[LabelledSpan]:
    kept: list[LabelledSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
    return kept


def _tags(passage: Passage, spans: Sequence[list[LabelledSpan]], mark_starts: bool) -> list[str]:
    tags: list[str] = []
    previous = None
    for word, row, start in zip(*passage, strict=True):
        index = bisect_left(spans[row], start + len(word), key=lambda span: span.start) - 1
        span = spans[row][index] if index >= 0 and spans[row][index].end > start else None
        if span is None:
            tags.append(OUTSIDE)
        else:
            opens = span is not previous and (mark_starts or (previous is not None and previous.label == span.label))
            tags.append(f"{'B' if opens else 'I'}-{span.label}")
        previous = span
    return tags
