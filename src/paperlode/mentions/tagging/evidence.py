"""The document pass: what the whole paper says for and against each candidate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paperlode.mentions.hits import Hit
from paperlode.mentions.tagging.decoding import Candidates, Floats, with_repeats
from paperlode.mentions.tagging.definitions import with_other_forms
from paperlode.mentions.tagging.encoding import Encoding, Indices
from paperlode.mentions.tagging.names import KINDS
from paperlode.text.document import Document

_FLOOR = 0.01
_LIST_GAP = 6  # characters between the names of a list: ", and "


class Evidence(NamedTuple):
    starts: Indices
    ends: Indices
    features: Floats  # by candidate, kind and feature


def weigh_evidence(document: Document, encoding: Encoding, found: Candidates, hits: Sequence[Hit]) -> Evidence:
    """`found` must not be empty."""
    found = with_other_forms(found, document.text, encoding.tokens)
    (firsts, stops, own), wordings = with_repeats(found, encoding.word_of, encoding.block_of)
    starts, ends = encoding.tokens.starts[firsts], encoding.tokens.ends[stops - 1]
    catalogued = _catalogued(starts, ends, hits)
    # The reader says whether it is a name; a catalogue that knows it as one kind only says which.
    own = np.where(catalogued.sum(1, keepdims=True) == 1, catalogued * own.sum(1, keepdims=True).clip(max=1), own)
    rival = _best_overlapping(firsts, stops, own)
    uses = _total(wordings, 1 - rival)  # a use inside a longer name says nothing of the shorter one
    mean = np.minimum(_total(wordings, own) / (uses + _FLOOR), 1)
    features = [
        *map(_logit, (own, mean, _highest(wordings, own))),
        rival,
        _list_neighbour(starts, ends, mean),
        catalogued,
    ]
    return Evidence(starts, ends, np.stack(features, 2, dtype=np.float32))


def _logit(probabilities: Floats) -> Floats:
    return np.asarray(np.log((probabilities + _FLOOR) / (1 + _FLOOR - probabilities)) / 3)


def _total(groups: Indices, values: Floats) -> Floats:
    totals = np.zeros_like(values)
    np.add.at(totals, groups, values)
    return totals[groups]


def _highest(groups: Indices, values: Floats) -> Floats:
    highest = np.zeros_like(values)
    np.maximum.at(highest, groups, values)
    return highest[groups]


def _best_overlapping(firsts: Indices, stops: Indices, scores: Floats) -> Floats:
    """For each candidate, the highest score of another that shares a token with it. They come by first token."""
    later = firsts.searchsorted(stops) - np.arange(len(firsts)) - 1
    left = np.repeat(np.arange(len(firsts)), later)
    right = left + 1 + np.arange(len(left)) - np.repeat(np.cumsum(later) - later, later)
    best = np.zeros_like(scores)
    np.maximum.at(best, np.append(left, right), scores[np.append(right, left)])
    return best


def _list_neighbour(starts: Indices, ends: Indices, scores: Floats) -> Floats:
    """The score of a candidate that closely follows or precedes each."""
    following = starts.searchsorted(ends + 2).clip(max=len(starts) - 1)
    gaps = starts[following] - ends
    left = np.flatnonzero((gaps >= 2) & (gaps <= _LIST_GAP))
    best = np.zeros_like(scores)
    np.maximum.at(best, np.append(left, following[left]), scores[np.append(following[left], left)])
    return best


def _catalogued(starts: Indices, ends: Indices, hits: Sequence[Hit]) -> Floats:
    """Whether each kind's catalogue has exactly this name, as an unmistakable one."""
    rows = {span: row for row, span in enumerate(zip(starts.tolist(), ends.tolist(), strict=True))}
    flags = np.zeros((len(starts), len(KINDS)), np.float32)
    for hit in hits:
        if not hit.ambiguous and (row := rows.get((hit.start, hit.end))) is not None:
            flags[row, KINDS.index(hit.kind)] = 1
    return flags
