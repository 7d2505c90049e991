"""A paper as the arrays that the networks read, the same in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paperlode.mentions.hits import Hit
from paperlode.mentions.tagging.lexicon import LIKENESSES, UNKNOWN, Lexicon, Spellings
from paperlode.mentions.tagging.names import KINDS
from paperlode.models.features import TokenFeatures
from paperlode.text.document import Document
from paperlode.text.tokens import LOWER, UPPER, Tokens

WORD_BUCKETS = {"word": 30_000, "lower": 20_000, "prefix3": 4_000, "suffix3": 4_000, "suffix2": 700, "shape": 1_000}
_COUNT_STEPS = np.array([2, 3, 5, 9, 20])
_USAGE_ROW = sum(WORD_BUCKETS.values())
WORD_ROWS = _USAGE_ROW + (len(_COUNT_STEPS) + 1) * 8
_PLACES, _HIT_TAGS = 50, 9
TOKEN_ROWS = _PLACES + 2 * _HIT_TAGS
NO_HITS = np.array([_PLACES, _PLACES + _HIT_TAGS], np.int32)
WIDEST_RUN = 5
RUN_FEATURES = 2 * WIDEST_RUN * len(LIKENESSES)
_FUNCTION_WORDS, _COMMON_WORDS = 200, 1_500

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Encoding:
    """Arrays with a row for each distinct word of the paper, then arrays with a row for each token."""

    lexicon_rows: NDArray[np.int32]
    word_ids: NDArray[np.int32]
    word_likeness: NDArray[np.float32]

    word_of: Indices
    token_ids: NDArray[np.int32]  # the token's place among its neighbours, and its tag from each catalogue
    block_of: Indices
    may_be_name: Flags


def encode(document: Document, lexicon: Lexicon, hits: Sequence[Hit]) -> Encoding:
    tokens = document.tokens
    features = TokenFeatures(tokens)
    hashes, word_of, counts = np.unique(features.word, return_inverse=True, return_counts=True)
    examples = np.empty(len(hashes), np.intp)
    examples[word_of] = np.arange(len(tokens))
    words = Tokens(tokens.codes, tokens.classes, tokens.starts[examples], tokens.ends[examples])
    word_features = TokenFeatures(words)

    rows = exact_rows = lexicon.rows_of(hashes)
    has_capital = word_features.lower != hashes
    rows = np.where(exact_rows == UNKNOWN, lexicon.rows_of(word_features.lower), exact_rows)
    also_in_lower_case = has_capital & (
        hashes.take(hashes.searchsorted(word_features.lower), mode="clip") == word_features.lower
    )
    usage = (
        _COUNT_STEPS.searchsorted(counts, "right") * 8 + also_in_lower_case * 4 + (rows != exact_rows) * 2 + has_capital
    )
    word_ids = np.column_stack([word_features.ids(WORD_BUCKETS), _USAGE_ROW + usage]).astype(np.int32)
    each = np.arange(len(words))
    likeness = lexicon.likeness(Spellings(tokens, examples), each, each + 1)

    block_firsts = tokens.starts.searchsorted([block.start for block in document.paper.blocks])
    opens_block = np.bincount(block_firsts, minlength=len(tokens) + 1)[:-1] > 0
    tags = hit_tags(tokens, hits)
    token_ids = np.column_stack([features.spacing.astype(np.int32) * 2 + opens_block, tags]).astype(np.int32)
    is_uncommon = (exact_rows == UNKNOWN) | (exact_rows > np.where(has_capital, _FUNCTION_WORDS, _COMMON_WORDS))
    is_letters = np.isin(tokens.classes[words.starts], (LOWER, UPPER))
    is_initial = has_capital & (words.ends - words.starts == 1)
    may_be_name = (is_letters & is_uncommon | is_initial)[word_of]
    return Encoding(rows, word_ids, likeness, word_of, token_ids, np.cumsum(opens_block), may_be_name)


def hit_tags(tokens: Tokens, hits: Sequence[Hit]) -> NDArray[np.int32]:
    """For each token and catalogue: whether a match covers it, starts at it, ends at it, and is ambiguous."""
    tags = np.tile(NO_HITS, (len(tokens), 1))
    for column, kind in enumerate(KINDS):
        matches = longest_hits(hits, kind)
        firsts = tokens.ends.searchsorted([match.start for match in matches], "right")
        stops = tokens.starts.searchsorted([match.end for match in matches])
        for first, stop, match in zip(firsts.tolist(), stops.tolist(), matches, strict=True):
            tags[first:stop, column] = NO_HITS[column] + 1 + 4 * match.ambiguous
        tags[firsts, column] += 1
        tags[stops - 1, column] += 2
    return tags


def longest_hits(hits: Sequence[Hit], kind: str) -> list[Hit]:
    """The hits of one kind, without overlaps."""
    kept: list[Hit] = []
    for hit in hits:
        if hit.kind == kind and (not kept or kept[-1].end <= hit.start):
            kept.append(hit)
    return kept


def run_likeness(lexicon: Lexicon, spellings: Spellings) -> NDArray[np.float32]:
    """For each token, how much the runs of each length that start at it, and that end at it, look like names."""
    is_word = ~spellings.is_symbol
    count = len(is_word)
    ends_in_word = np.lib.stride_tricks.sliding_window_view(np.append(is_word, [False] * WIDEST_RUN), WIDEST_RUN)
    firsts, extra = np.nonzero(is_word[:, None] & ends_in_word[:count])
    features = np.zeros((count, 2, WIDEST_RUN, len(LIKENESSES)), np.float32)
    likeness = lexicon.likeness(spellings, firsts, firsts + extra + 1)
    features[firsts, 0, extra] = features[firsts + extra, 1, extra] = likeness
    return features.reshape(count, RUN_FEATURES)
