"""A paper as the arrays that the networks read, the same in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paperlode.mentions.hits import Hit
from paperlode.mentions.tagging.hyphens import mend_words
from paperlode.mentions.tagging.lexicon import LIKENESSES, UNKNOWN, Lexicon, Spellings, gather
from paperlode.mentions.tagging.names import KINDS
from paperlode.models.features import Hashes, TokenFeatures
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
Ids = NDArray[np.int32]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Encoding:
    """Arrays with a row for each distinct word of the paper, then arrays with a row for each token."""

    lexicon_rows: Ids
    word_ids: Ids
    word_likeness: NDArray[np.float32]

    tokens: Tokens
    spelt: Tokens  # the same tokens, for reading their letters
    word_of: Indices
    token_ids: Ids  # the token's place among its neighbours, and its tag from each catalogue
    block_of: Indices
    may_be_name: Flags


def encode(document: Document, lexicon: Lexicon, hits: Sequence[Hit]) -> Encoding:
    tokens, spelt = mend_words(document.text, document.tokens)
    features = TokenFeatures(spelt)
    hashes, word_of, counts = np.unique(features.word, return_inverse=True, return_counts=True)
    examples = np.empty(len(hashes), np.intp)
    examples[word_of] = np.arange(len(tokens))
    words, each = gather(spelt, examples), np.arange(len(hashes))
    rows, word_ids, may_be_name = _describe_words(words, hashes, counts, lexicon)
    likeness = lexicon.likeness(Spellings(words, each), each, each + 1)
    block_firsts = tokens.starts.searchsorted([block.start for block in document.paper.blocks])
    opens_block = np.bincount(block_firsts, minlength=len(tokens) + 1)[:-1] > 0
    places = features.spacing.astype(np.int32) * 2 + opens_block
    token_ids = np.column_stack([places, hit_tags(tokens, hits)])
    block_of = opens_block.astype(np.intp).cumsum()
    return Encoding(rows, word_ids, likeness, tokens, spelt, word_of, token_ids, block_of, may_be_name[word_of])


def _describe_words(words: Tokens, hashes: Hashes, counts: Indices, lexicon: Lexicon) -> tuple[Ids, Ids, Flags]:
    """Each distinct word's row in the lexicon, its ids, and whether it is uncommon enough to be in a name."""
    features = TokenFeatures(words)
    rows = lexicon.rows_of(hashes)
    is_unknown, has_capital = rows == UNKNOWN, features.lower != hashes
    is_uncommon = is_unknown | (rows > np.where(has_capital, _FUNCTION_WORDS, _COMMON_WORDS))
    rows[is_unknown] = lexicon.rows_of(features.lower[is_unknown])
    also_in_lower_case = has_capital & (hashes.take(hashes.searchsorted(features.lower), mode="clip") == features.lower)
    usage = also_in_lower_case * 4 + (is_unknown & (rows != UNKNOWN)) * 2 + has_capital
    usage += _USAGE_ROW + _COUNT_STEPS.searchsorted(counts, "right") * 8
    first_class = words.classes[words.starts]
    is_letters, is_initial = (first_class == LOWER) | (first_class == UPPER), words.ends - words.starts == 1
    ids = np.column_stack([features.ids(WORD_BUCKETS), usage.astype(np.int32)])
    return rows, ids, is_letters & is_uncommon | has_capital & is_initial


def hit_tags(tokens: Tokens, hits: Sequence[Hit]) -> Ids:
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
