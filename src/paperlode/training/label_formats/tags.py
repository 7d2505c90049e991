"""From spans to spaCy's tokens and their tags."""

import functools
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from paperlode.errors import UsageError
from paperlode.training.span_files import Example, LabelledSpan

Offsets = tuple[int, int]


@functools.cache
def english() -> Any:
    import spacy  # it takes most of a second, and only some formats need it

    return spacy.blank("en")


def token_offsets(text: str, spans: Sequence[LabelledSpan]) -> list[Offsets]:
    """spaCy's tokens, without white space. One that a span's edge crosses is cut there, so that no span is lost."""
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    offsets: list[Offsets] = []
    for token in english().tokenizer(text):
        if not token.is_space:
            start, end = token.idx, token.idx + len(token)
            offsets += pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end])
    return offsets


def tagged_tokens(example: Example, *, bmes: bool = False) -> tuple[list[Offsets], list[str]]:
    """The example's tokens, and their tags in the BIO scheme or else in BMES."""
    tokens = token_offsets(example.text, example.spans)
    tags = ["O"] * len(tokens)
    for span in example.spans:
        first, stop = bisect_left(tokens, (span.start,)), bisect_left(tokens, (span.end,))
        if set(tags[first:stop]) != {"O"}:
            raise UsageError(f"{example.text[span.start : span.end]!r} is blank or overlaps a span, so it has no tags.")
        count = stop - first
        prefixes = ("S" if count == 1 else f"B{'M' * (count - 2)}E") if bmes else "B" + "I" * (count - 1)
        tags[first:stop] = [f"{prefix}-{span.label}" for prefix in prefixes]
    return tokens, tags
