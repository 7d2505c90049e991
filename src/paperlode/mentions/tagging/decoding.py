"""From the reader's logits to spans with probabilities."""

import numpy as np
from numpy.typing import NDArray

from paperlode.mentions.tagging.encoding import Flags, Indices
from paperlode.mentions.tagging.names import KINDS, Name

Candidate = Name
_FAINTEST = 0.02
_LONGEST_NAME = 16  # tokens


def find_candidates(logits: NDArray[np.float32], opens: Flags, starts: Indices, ends: Indices) -> list[Name]:
    """A span's probability is that a name begins at its first token, goes on to its last, and stops there."""
    begins, goes_on = np.split(0.5 + 0.5 * np.tanh(logits[:, : 2 * len(KINDS)] / 2), 2, axis=1)
    goes_on[np.roll(opens, -1)] = 0
    firsts, kinds = np.nonzero(begins >= _FAINTEST)
    onward = goes_on[np.minimum(firsts[:, None] + np.arange(_LONGEST_NAME), len(opens) - 1), kinds[:, None]]
    reached = np.cumprod(np.column_stack([begins[firsts, kinds], onward[:, :-1]]), 1)
    scores = reached * (1 - onward)
    rows, extra = np.nonzero(scores >= _FAINTEST)
    columns = starts[firsts[rows]], ends[firsts[rows] + extra], kinds[rows], scores[rows, extra]
    spans = zip(*(column.tolist() for column in columns), strict=True)
    return [Name(start, end, KINDS[kind], score) for start, end, kind, score in spans]
