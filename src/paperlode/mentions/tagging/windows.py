"""The cheap first look at a paper, which chooses the stretches that are worth reading closely."""

import numpy as np
from numpy.typing import NDArray

from paperlode.mentions.tagging.encoding import Encoding, Flags, Indices

GLANCE = 4  # tokens on each side that the scout sees
REACH = 8  # and that the reader sees
_REPEAT_MARGIN = 3.0  # how much lower the scout's logit may be for a word that has passed elsewhere in the paper


def neighbours(places: Indices, count: int) -> Indices:
    """For each place among `count` tokens, the tokens that the scout sees."""
    return np.add.outer(places, np.arange(-GLANCE, GLANCE + 1)).clip(0, count - 1)


def choose_anchors(encoding: Encoding, places: Indices, logits: NDArray[np.float32], threshold: float) -> Indices:
    """The places that may well lie in a name."""
    words = encoding.word_of[places]
    has_passed = np.zeros(len(encoding.word_ids), np.bool_)
    has_passed[words[logits >= threshold]] = True
    return places[has_passed[words] & (logits >= threshold - _REPEAT_MARGIN)]


def windows_around(encoding: Encoding, anchors: Indices, reach: int = REACH) -> tuple[Indices, Flags]:
    """The tokens near an anchor in its own block, and whether each opens a window."""
    blocks = encoding.block_of
    firsts = np.maximum(anchors - reach, blocks.searchsorted(blocks[anchors]))
    stops = np.minimum(anchors + reach + 1, blocks.searchsorted(blocks[anchors], "right"))
    size = len(blocks) + 1
    chosen = np.flatnonzero(np.cumsum(np.bincount(firsts, minlength=size) - np.bincount(stops, minlength=size)))
    return chosen, (np.diff(chosen, prepend=-2) > 1) | (np.diff(blocks[chosen], prepend=0) > 0)
