"""Labelled papers as arrays, and the batches that the two networks are trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from paperlode.mentions.tagging.encoding import NO_HITS, WORD_BUCKETS, Encoding, Flags, Indices, run_likeness
from paperlode.mentions.tagging.lexicon import INT8_STEP, UNKNOWN, Lexicon, Spellings
from paperlode.mentions.tagging.windows import neighbours, windows_around
from paperlode.training.mentions.targets import Targets

ROWS, ROW_LENGTH = 16, 160
_REACH = 12  # wider than in use, where speed counts
_PIECE_TOKENS = 640
_MOST_REPEATS = 10
_COMMON_ROWS = 1_500
_FORGOTTEN = 0.45  # the share of uncommon words whose spelling a batch hides
_ID_LEVELS = (1, 1, 0.7, 0.7, 0.5, 0)  # for each of WORD_BUCKETS, the familiarity below which its id is lost
_NEW, _UNLISTED = 0.6, 0.4  # and below which the lexicon, and then every list of names, lacks the word
_WITHOUT_LISTS, _WITHOUT_CATALOGUE, _WITH_LARGER = 0.08, 0.2, 0.2  # shares of the pieces

Chances = NDArray[np.float64]


@dataclass(frozen=True)
class Sample:
    """A paper, with the built-in catalogues' tags in `encoding` and a larger catalogue's beside them."""

    encoding: Encoding
    larger_tags: NDArray[np.int32]
    targets: Targets
    share: float
    habit: int  # 0 for labels that follow our conventions


@dataclass(frozen=True)
class Table:
    """Chosen tokens of many papers. The first three arrays have a row for each word of each paper."""

    lexicon_rows: NDArray[np.int32]
    word_ids: NDArray[np.int32]
    word_likeness: NDArray[np.float32]
    words: Indices
    token_ids: NDArray[np.int32]
    larger_tags: NDArray[np.int32]
    values: NDArray[np.float32]
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, samples: Sequence[Sample], chosen: Sequence[Indices], seen: Sequence[Indices]) -> "Table":
        """`seen` gives, for each chosen token, the token or tokens whose words go with it."""
        parts, offset = [], 0
        for sample, tokens, others in zip(samples, chosen, seen, strict=True):
            encoding = sample.encoding
            used, words = np.unique(encoding.word_of[others], return_inverse=True)
            by_word = (each[used] for each in (encoding.lexicon_rows, encoding.word_ids, encoding.word_likeness))
            by_token = (each[tokens] for each in (encoding.token_ids, sample.larger_tags, *sample.targets))
            parts.append((*by_word, words + offset, *by_token))
            offset += len(used)
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def familiarity(self, words: Indices, random: np.random.Generator) -> Chances:
        """A draw for each word. The lower it is, the more of the word is forgotten, so that context is learnt."""
        rows = self.lexicon_rows[words]
        return random.random(len(words)) / np.where((rows == UNKNOWN) | (rows > _COMMON_ROWS), 1, 0.05) / _FORGOTTEN

    def word_inputs(self, words: Indices, familiarity: Chances, lexicon: Lexicon) -> list[Tensor]:
        """The words' vectors and ids. A forgotten spelling gets another's id, as a new word would."""
        rows, ids = np.where(familiarity < _NEW, UNKNOWN, self.lexicon_rows[words]), self.word_ids[words]
        first_row = 0
        for column, (buckets, level) in enumerate(zip(WORD_BUCKETS.values(), _ID_LEVELS, strict=True)):
            lost = np.flatnonzero(familiarity < level)
            ids[lost, column] = first_row + (familiarity[lost] / level * buckets).astype(np.int32)
            first_row += buckets
        return [torch.from_numpy(lexicon.vectors[rows] * INT8_STEP), torch.from_numpy(ids)]

    def token_inputs(self, tokens: Indices, chance: Chances) -> Tensor:
        """The tokens' ids with, by `chance`, no catalogue, the built-in ones or the larger one."""
        ids = self.token_ids[tokens]
        ids[chance < _WITHOUT_CATALOGUE, 1:] = NO_HITS
        ids[chance > 1 - _WITH_LARGER, 1:] = self.larger_tags[tokens[chance > 1 - _WITH_LARGER]]
        return torch.from_numpy(ids)


class Glances:
    """The scout's examples: every token that may be a name."""

    def __init__(self, samples: Sequence[Sample], lexicon: Lexicon) -> None:
        places = [np.flatnonzero(sample.encoding.may_be_name) for sample in samples]
        seen = [neighbours(each, len(sample.encoding.tokens)) for sample, each in zip(samples, places, strict=True)]
        self._table, self._lexicon = Table.of(samples, places, seen), lexicon
        self._in_name = Targets(self._table.values, self._table.weights).in_name
        self._is_sure = self._in_name | (self._table.weights[:, :2] > 0).all(1)
        self._groups = [np.flatnonzero(self._in_name), np.flatnonzero(self._is_sure & ~self._in_name)]

    def batch(self, step: int) -> tuple[list[Tensor], Tensor]:
        random = np.random.default_rng(step)
        tokens = np.concatenate(
            [random.choice(group, size) for group, size in zip(self._groups, (96, 928), strict=True)]
        )
        words, around = np.unique(self._table.words[tokens], return_inverse=True)
        familiarity = self._table.familiarity(words, random)
        likeness = self._table.word_likeness[words] * (familiarity[:, None] > _NEW)
        inputs = self._table.word_inputs(words, familiarity, self._lexicon)
        inputs += [torch.from_numpy(likeness), torch.from_numpy(around)]
        inputs.append(self._table.token_inputs(tokens, random.random(len(tokens))))
        return inputs, torch.from_numpy(self._in_name[tokens]).float()


class Passages:
    """The reader's examples: windows, shuffled in pieces that keep a word's uses in a paper together."""

    def __init__(self, samples: Sequence[Sample], anchors: Sequence[Indices], lexicon: Lexicon) -> None:
        """Each paper's anchors come clearest first."""
        kept = [index for index, each in enumerate(anchors) if len(each)]
        samples, anchors = [samples[i] for i in kept], [anchors[i] for i in kept]
        windows = (windows_around(sample.encoding, each, _REACH) for sample, each in zip(samples, anchors, strict=True))
        chosen, opens = zip(*windows, strict=True)
        self.table, self._lexicon = Table.of(samples, chosen, chosen), lexicon
        spellings = (Spellings(sample.encoding.spelt, each) for sample, each in zip(samples, chosen, strict=True))
        self._likeness = np.concatenate([(run_likeness(lexicon, each) * 255).astype(np.uint8) for each in spellings])
        self._opens = np.concatenate(opens)
        self.habits = np.repeat([sample.habit for sample in samples], list(map(len, chosen)))
        self._firsts = np.flatnonzero(self._opens)
        self._lengths = np.diff(self._firsts, append=len(self._opens))
        self._papers = np.repeat(np.arange(len(samples)), [each.sum() for each in opens])
        self._shares = np.array([sample.share for sample in samples])[self._papers]
        subjects = np.concatenate([_subjects(*each) for each in zip(chosen, opens, anchors, strict=True)])
        self._subjects = self.table.words[self._firsts + subjects]

    def epochs(self, count: int) -> list[tuple[Indices, Indices]]:
        """For each step, its tokens and the piece of each. Papers too few to fill a step are repeated."""
        random = np.random.default_rng(0)
        windows, pieces = map(np.concatenate, zip(*(self._epoch(random) for _ in range(count)), strict=True))
        lengths = self._lengths[windows]
        tokens = np.repeat(self._firsts[windows] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        shape = max(len(tokens) // (ROWS * ROW_LENGTH), 1), ROWS * ROW_LENGTH
        return list(zip(np.resize(tokens, shape), np.resize(np.repeat(pieces, lengths), shape), strict=True))

    def labels(self, tokens: Indices) -> list[Tensor]:
        """The tokens' habit, target values and weights."""
        return [torch.from_numpy(each[tokens]) for each in (self.habits, self.table.values, self.table.weights)]

    def _epoch(self, random: np.random.Generator) -> tuple[Indices, Indices]:
        """Windows in shuffled pieces, and the piece of each. A share above 1 takes a second pass."""
        (windows, pieces), (more_windows, more_pieces) = (self._pass(random, self._shares - done) for done in (0, 1))
        windows, pieces = np.append(windows, more_windows), np.append(pieces, more_pieces + len(pieces))
        pieces = random.permutation(len(pieces))[pieces]
        order = np.argsort(pieces, kind="stable")
        return windows[order], pieces[order]

    def _pass(self, random: np.random.Generator, shares: NDArray[np.float64]) -> tuple[Indices, Indices]:
        """Windows and their pieces. Names that a paper repeats very often are thinned out."""
        repeats = np.bincount(self._subjects)[self._subjects]
        rank = random.random(len(self.table.word_ids))[self._subjects]
        is_kept = (random.random(len(shares)) < np.sqrt(_MOST_REPEATS / repeats)) & (rank < shares)
        windows = np.flatnonzero(is_kept)
        windows = windows[np.lexsort([random.random(len(windows)), rank[windows], self._papers[windows]])]
        papers, before = self._papers[windows], np.cumsum(self._lengths[windows]) - self._lengths[windows]
        within = before - before[papers.searchsorted(papers)]
        return windows, np.unique(papers * len(self._opens) + within // _PIECE_TOKENS, return_inverse=True)[1]

    def inputs(self, tokens: Indices, pieces: Indices, step: int) -> list[Tensor]:
        random = np.random.default_rng(step)
        pieces, word_count = np.unique(pieces, return_inverse=True)[1], len(self.table.word_ids)
        words, word_of = np.unique(pieces * word_count + self.table.words[tokens], return_inverse=True)
        familiarity = self.table.familiarity(words % word_count, random)
        chance = random.random(pieces.max() + 1)[pieces] * (familiarity[word_of] >= _UNLISTED)
        likeness = self._likeness[tokens] * ((chance > _WITHOUT_LISTS) / 255).astype(np.float32)[:, None]
        return [
            *self.table.word_inputs(words % word_count, familiarity, self._lexicon),
            torch.from_numpy(word_of),
            self.table.token_inputs(tokens, chance),
            torch.from_numpy(likeness),
            torch.from_numpy(self._opens[tokens]).float(),
        ]


def _subjects(chosen: Indices, opens: Flags, anchors: Indices) -> Indices:
    """Where in each window its clearest anchor lies."""
    places = chosen.searchsorted(anchors)
    clearest = np.unique(np.cumsum(opens)[places], return_index=True)[1]
    return places[clearest] - np.flatnonzero(opens)
