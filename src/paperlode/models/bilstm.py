"""A BiLSTM over words, with or without a CRF layer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from paperlode.models.folder import ModelFolder
from paperlode.models.sequences import Tagged, word_shape

UNKNOWN = 0


def shape_entry(word: str) -> str:
    """What stands for the word if the vocabulary lacks it. No word has a space."""
    return f"shape {word_shape(word)}"


def word_ids(words: Sequence[str], rows: Mapping[str, int]) -> list[int]:
    return [rows.get(word) or rows.get(shape_entry(word), UNKNOWN) for word in words]


def viterbi(scores: NDArray[np.float32], transitions: NDArray[np.float32]) -> NDArray[np.intp]:
    """The best tags, from scores by [sequence, word, tag] and transitions by [from, to]."""
    best, origins = scores[:, 0], []
    for position in range(1, scores.shape[1]):
        paths = best[:, :, None] + transitions
        origins.append(paths.argmax(1))
        best = paths.max(1) + scores[:, position]
    tags = [best.argmax(1)]
    for origin in reversed(origins):
        tags.append(origin[np.arange(len(origin)), tags[-1]])
    return np.stack(tags[::-1], 1)


class BiLstm:
    """A tag's probability is the network's own, before the CRF layer."""

    def __init__(self, folder: ModelFolder) -> None:
        self._network, self._tags = folder.network(), np.array(folder.settings["tags"])
        self._rows = {word: row for row, word in enumerate(folder.settings["vocabulary"])}
        self._transitions = np.array(folder.settings["transitions"], np.float32)

    def __call__(self, sequences: Sequence[Sequence[str]]) -> list[Tagged]:
        by_length = defaultdict(list)  # no padding, so that a sequence's tags do not depend on the others
        for index, words in enumerate(sequences):
            by_length[len(words)].append(index)
        tagged: dict[int, Tagged] = {}
        for indices in by_length.values():
            tagged.update(zip(indices, self._tag([sequences[index] for index in indices]), strict=True))
        return [tagged[index] for index in range(len(sequences))]

    def _tag(self, sequences: Sequence[Sequence[str]]) -> list[Tagged]:
        (scores,) = self._network(ids=np.array([word_ids(words, self._rows) for words in sequences], np.int64))
        best = viterbi(scores, self._transitions) if self._transitions.size else scores.argmax(2)
        chances = np.exp(np.take_along_axis(scores, best[..., None], 2)[..., 0])
        return list(zip(self._tags[best].tolist(), chances.tolist(), strict=True))
