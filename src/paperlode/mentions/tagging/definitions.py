"""A name's abbreviation is a name too, and so is its long form."""

import numpy as np

from paperlode.mentions.abbreviations import abbreviation_at
from paperlode.mentions.tagging.decoding import LONGEST_NAME, Candidates
from paperlode.models.spans import token_range
from paperlode.text.tokens import Tokens

_LIKELY = 0.5
_KEPT_SHARE = 0.8  # of a form's score, for its other form


def with_other_forms(found: Candidates, text: str, tokens: Tokens) -> Candidates:
    """Where a likely name is being defined, put its other form first among the candidates, unless a name is there."""
    likely = np.flatnonzero(found.scores.max(1) >= _LIKELY)
    firsts, stops = found.firsts[likely], found.stops[likely]
    is_taken = np.cumsum(np.bincount(firsts, minlength=len(tokens) + 1) - np.bincount(stops, minlength=len(tokens) + 1))
    added = []
    for row, start, end in zip(
        likely.tolist(), tokens.starts[firsts].tolist(), tokens.ends[stops - 1].tolist(), strict=True
    ):
        if other := _other_form(text, start, end):
            first, stop = token_range(tokens, *other)
            if 0 < stop - first <= LONGEST_NAME and not is_taken[first:stop].any():
                added.append((row, first, stop))
    if not added:
        return found
    rows, firsts, stops = np.array(added).T
    scores = np.concatenate([found.scores[rows] * _KEPT_SHARE, found.scores])
    return Candidates(np.append(firsts, found.firsts), np.append(stops, found.stops), scores)


def _other_form(text: str, start: int, end: int) -> tuple[int, int] | None:
    if not (defined := abbreviation_at(text, start, end)):
        return None
    short, long = (defined.short_start, defined.short_end), (defined.long_start, defined.long_end)
    if (start, end) == short:
        return long if text[defined.long_start].isupper() else None
    return short if start == defined.long_start else None
