"""From the reader's logits to spans with probabilities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paperlode.mentions.tagging.encoding import Flags, Indices
from paperlode.mentions.tagging.names import KINDS
from paperlode.models.features import SliceHasher

BEGINS, GOES_ON = slice(0, len(KINDS)), slice(len(KINDS), 2 * len(KINDS))  # columns of the reader's logits
_FAINTEST, _WORTH_REPEATING = 0.03, 0.3
LONGEST_NAME = 16  # tokens

Floats = NDArray[np.float32]


class Candidates(NamedTuple):
    """Runs of tokens that may be names. They may overlap."""

    firsts: Indices
    stops: Indices
    scores: Floats  # a column for each of KINDS

    @classmethod
    def none(cls) -> "Candidates":
        return cls(np.empty(0, np.intp), np.empty(0, np.intp), np.empty((0, len(KINDS)), np.float32))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def find_candidates(logits: Floats, chosen: Indices, opens: Flags) -> Candidates:
    """A span's probability is that a name begins at its first token, goes on to its last, and stops there."""
    begins, goes_on = sigmoid(logits[:, BEGINS]), sigmoid(logits[:, GOES_ON])
    goes_on[:-1][opens[1:]] = goes_on[-1] = 0
    firsts = np.flatnonzero((begins >= _FAINTEST).any(1))
    onward = goes_on.take(firsts[:, None] + np.arange(LONGEST_NAME), 0, mode="clip")
    scores = np.cumprod(np.concatenate([begins[firsts, None], onward[:, :-1]], 1), 1) * (1 - onward)
    rows, extra = np.nonzero(np.maximum(scores[..., 0], scores[..., 1]) >= _FAINTEST)
    return Candidates(chosen[firsts[rows]], chosen[firsts[rows] + extra] + 1, scores[rows, extra])


def with_repeats(found: Candidates, word_of: Indices, block_of: Indices) -> tuple[Candidates, Indices]:
    """Add the other uses of the likelier candidates' words, with no score. Also numbers the distinct wordings."""
    wording = SliceHasher(word_of.astype(np.uint64) + np.uint64(1))
    is_likely = found.scores.max(1) >= _WORTH_REPEATING
    firsts, stops = found.firsts[is_likely], found.stops[is_likely]
    opens_name = np.zeros(len(word_of), np.bool_)
    opens_name[word_of[firsts]] = True
    places, lengths = np.flatnonzero(opens_name[word_of]), np.unique(stops - firsts)
    new_firsts, new_stops = np.repeat(places, len(lengths)), (places[:, None] + lengths).ravel().clip(max=len(word_of))
    is_repeat = np.isin(wording(new_firsts, new_stops), wording(firsts, stops))
    is_repeat &= block_of[new_firsts] == block_of[new_stops - 1]
    firsts, stops = np.append(found.firsts, new_firsts[is_repeat]), np.append(found.stops, new_stops[is_repeat])
    scores = np.concatenate([found.scores, np.zeros((is_repeat.sum(), len(KINDS)), np.float32)])
    kept = np.unique(firsts * (LONGEST_NAME + 1) + stops - firsts, return_index=True)[1]
    firsts, stops = firsts[kept], stops[kept]
    return Candidates(firsts, stops, scores[kept]), np.unique(wording(firsts, stops), return_inverse=True)[1]
