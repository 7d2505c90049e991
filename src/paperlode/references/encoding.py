"""Reference strings as the network's input arrays, the same for training and inference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paperlode.models.features import Hashes, TokenFeatures
from paperlode.text.tokens import LOWER, UPPER, Tokens, tokenize

LABELS = (
    *("author", "editor", "title", "journal", "booktitle", "series", "date", "volume", "issue", "pages", "publisher"),
    *("location", "institution", "note", "doi", "arxiv", "pmid", "isbn", "issn", "url", "edition", "collaboration"),
    *("other_id", "marker"),
)
BUCKETS = {"prefix3": 8000, "suffix3": 8000, "shape": 2000}
_SCRIPT_STARTS = np.array([0x370, 0x530, 0x2000, 0x2E80, 0xAC00])  # Greek, Armenian, symbols, CJK, Hangul
_SPACINGS = 25
TRAITS = sum(BUCKETS.values()) + _SPACINGS * (len(_SCRIPT_STARTS) + 1)
GROUP = 4  # the recurrent layer, which is the costly one, takes one step for this many tokens
UNKNOWN = 0


class Vocabulary:
    """Word numbers from 1, by the order of `hashes`. A word outside it is UNKNOWN, and borrows no other's vector."""

    def __init__(self, hashes: Hashes) -> None:
        self.hashes = hashes
        self._order = hashes.argsort()
        self._sorted = hashes[self._order]

    def numbers(self, hashes: Hashes) -> NDArray[np.intp]:
        places = self._sorted.searchsorted(hashes)
        is_known = self._sorted.take(places, mode="clip") == hashes
        return np.where(is_known, self._order.take(places, mode="clip") + 1, UNKNOWN)


@dataclass(frozen=True, slots=True)
class Batch:
    """The strings' tokens in one row, then one token of padding, which is every string's outer neighbour."""

    tokens: Tokens  # of the strings joined by line ends
    offsets: NDArray[np.intp]  # where each string starts in that text
    owners: NDArray[np.intp]  # for each token, its string
    inputs: dict[str, NDArray[Any]]


def split_tokens(text: str) -> Tokens:
    """Tokens, cut also before a capital that follows a small letter, because PDFs and S2ORC lose spaces."""
    tokens = tokenize(text)
    cuts = np.flatnonzero((tokens.classes[1:] == UPPER) & (tokens.classes[:-1] == LOWER)) + 1
    starts, ends = (np.sort(np.concatenate([edges, cuts]), kind="stable") for edges in (tokens.starts, tokens.ends))
    return replace(tokens, starts=starts, ends=ends)


def encode(strings: Sequence[str], vocabulary: Vocabulary) -> Batch:
    tokens = split_tokens("\n".join([*strings, "\0"]))
    offsets = np.cumsum([0, *(len(string) + 1 for string in strings)])
    owners = offsets.searchsorted(tokens.starts, "right") - 1
    features = TokenFeatures(tokens)
    script = _SCRIPT_STARTS.searchsorted(tokens.codes.take(tokens.starts), "right")
    setting = script * _SPACINGS + features.spacing.astype(np.intp)
    traits = np.column_stack([features.ids(BUCKETS), setting + sum(BUCKETS.values())])
    inputs = {"words": vocabulary.numbers(features.lower), "traits": traits}
    return Batch(tokens, offsets, owners, inputs | _layout(owners))


def _layout(owners: NDArray[np.intp]) -> dict[str, NDArray[np.intp]]:
    """Index arrays by which the network moves between tokens, groups of tokens, and one lane of groups a string."""
    counts = np.bincount(owners)
    stops = counts.cumsum()
    tokens = np.arange(len(owners))
    places = tokens - (stops - counts).take(owners)
    remaining = stops.take(owners) - tokens
    padding = tokens[-1]

    def neighbours(distance: int) -> NDArray[np.intp]:
        before = np.where(places >= distance, tokens - distance, padding)
        return np.column_stack([before, tokens, np.where(remaining > distance, tokens + distance, padding)])

    opens_group = places % GROUP == 0
    leaders = np.flatnonzero(opens_group)
    lane = owners.take(leaders)
    step = places.take(leaders) // GROUP
    step_back = (counts.take(lane) - 1) // GROUP - step
    cells = np.stack([step, step_back]) * len(counts) + lane
    lanes = np.zeros((2, step.max() + 1, len(counts)), np.intp)
    lanes[0, step, lane] = lanes[1, step_back, lane] = np.arange(len(leaders))
    members = np.minimum(leaders + np.arange(GROUP)[:, None], stops.take(lane) - 1)
    groups = opens_group.cumsum() - 1
    near, far = neighbours(1), neighbours(2)
    return {"near": near, "far": far, "members": members, "lanes": lanes, "cells": cells, "groups": groups}
