"""Between character spans and token tags."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paperlode.text.tokens import Tokens

OUTSIDE, BEGIN, INSIDE, LAST, UNIT = range(5)


class TokenSpan(NamedTuple):
    first: int
    stop: int  # just past the last token
    score: float


def token_range(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """The first token that text[start:end] touches, and the one just past the last."""
    return int(tokens.ends.searchsorted(start, "right")), int(tokens.starts.searchsorted(end))


def encode_bilou(tokens: Tokens, spans: Iterable[tuple[int, int]]) -> NDArray[np.int8]:
    """Tags for the spans of one label. Of spans that overlap, the earlier in `spans` is kept."""
    tags = np.full(len(tokens), OUTSIDE, np.int8)
    for start, end in spans:
        first, stop = token_range(tokens, start, end)
        if first < stop and not tags[first:stop].any():
            tags[first:stop] = INSIDE
            tags[first], tags[stop - 1] = (UNIT, UNIT) if stop - first == 1 else (BEGIN, LAST)
    return tags


def decode_bilou(probabilities: NDArray[np.float32], threshold: float, longest: int = 16) -> list[TokenSpan]:
    """The best spans that do not overlap, from [tokens, 5] probabilities. A span scores as its weakest tag."""
    units = np.flatnonzero(probabilities[:, UNIT] >= threshold)
    candidates = [TokenSpan(token, token + 1, float(probabilities[token, UNIT])) for token in units.tolist()]
    for first in np.flatnonzero(probabilities[:, BEGIN] >= threshold).tolist():
        weakest = float(probabilities[first, BEGIN])
        for stop, tags in enumerate(probabilities[first + 1 : first + longest].tolist(), first + 2):
            if tags[LAST] >= threshold:
                candidates.append(TokenSpan(first, stop, min(weakest, tags[LAST])))
            if (weakest := min(weakest, tags[INSIDE])) < threshold:
                break
    return without_overlaps(candidates)


def without_overlaps(candidates: Iterable[TokenSpan]) -> list[TokenSpan]:
    taken: set[int] = set()
    kept = []
    for span in sorted(candidates, key=lambda span: -span.score):
        if taken.isdisjoint(covered := range(span.first, span.stop)):
            taken.update(covered)
            kept.append(span)
    return sorted(kept)
