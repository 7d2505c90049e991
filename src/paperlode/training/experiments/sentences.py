"""Labelled paragraphs as sentences, with a chosen share of those that name nothing."""

import random
from collections.abc import Iterable, Iterator

from paperlode.text.sentences import split_sentences
from paperlode.training.span_files import Example, LabelledSpan


def sample_sentences(examples: Iterable[Example], label: str, negative_share: float) -> list[Example]:
    """Every sentence with a name of that label, and a seeded sample of the others."""
    sentences = [sentence for example in examples for sentence in _sentences(example, label)]
    positives, negatives = [each for each in sentences if each.spans], [each for each in sentences if not each.spans]
    wanted = len(negatives) if negative_share == 1 else round(len(positives) * negative_share / (1 - negative_share))
    return positives + random.Random(0).sample(negatives, min(wanted, len(negatives)))


def _sentences(example: Example, label: str) -> Iterator[Example]:
    names = [span for span in example.spans if span.label == label and span.extra.get("kind") != "implicit"]
    opening = None
    for start, end in split_sentences(example.text, 0, len(example.text)):
        opening = start if opening is None else opening
        if not any(name.start < end < name.end for name in names):
            own = [name for name in names if opening <= name.start < end]
            spans = [LabelledSpan(name.start - opening, name.end - opening, label) for name in own]
            yield Example(example.text[opening:end], spans, example.doc)
            opening = None
