"""Fitting the BiLSTM and the BiLSTM-CRF."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from torch import nn

from paperlode.models.bilstm import UNKNOWN, shape_entry, word_ids
from paperlode.models.folder import NETWORK_FILE
from paperlode.training.architectures.batches import IGNORED, minimise, padded
from paperlode.training.architectures.tags import TaggedWords, tag_set
from paperlode.training.architectures.vectors import Vectors, read_vectors
from paperlode.training.export import export_onnx
from paperlode.training.settings import ModelSettings

_EPOCHS, _LEARNING_RATE = 10, 8e-3
_WIDTH, _DROPOUT = 128, 0.25
_UNSEEN_WORDS = 30_000  # the first of a file of vectors, which lists frequent words first


class Network(nn.Module):
    def __init__(self, words: int, tags: int, width: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, width, sparse=True)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.dropout = nn.Dropout(_DROPOUT)
        self.lstm = nn.LSTM(width, hidden, layers, batch_first=True, bidirectional=True)
        self.output = nn.Linear(2 * hidden, tags)
        self.transitions = nn.Parameter(torch.zeros(tags, tags))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        states, _ = self.lstm(self.dropout(self.embedding(ids)))
        scores: torch.Tensor = self.output(states)
        return scores.float().log_softmax(-1)


def crf_loss(scores: torch.Tensor, transitions: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The negative log-likelihood of the target paths, for each word."""
    is_word, tags = targets != IGNORED, targets.clamp(min=0)
    gold = (scores.gather(2, tags[..., None])[..., 0] * is_word).sum()
    gold = gold + (transitions[tags[:, :-1], tags[:, 1:]] * is_word[:, 1:]).sum()
    totals, *later = scores.unbind(1)
    for position, column in enumerate(later, 1):
        extended = (totals[..., None] + transitions).logsumexp(1) + column
        totals = torch.where(is_word[:, position, None], extended, totals)
    return (totals.logsumexp(1).sum() - gold) / is_word.sum()


def fit(sequences: Sequence[TaggedWords], out: Path, settings: ModelSettings) -> dict[str, Any]:
    counts, tags = Counter(word for sequence in sequences for word in sequence.words), tag_set(sequences)
    wanted = {*counts, *map(str.lower, counts)}
    vectors = read_vectors(Path(settings.vectors), wanted, _UNSEEN_WORDS) if settings.vectors else {}
    vocabulary = list(dict.fromkeys(chain([""], map(shape_entry, counts), counts, vectors)))
    rows, has_crf = {word: row for row, word in enumerate(vocabulary)}, settings.arch == "bilstm-crf"
    torch.manual_seed(settings.seed)
    network = _network(vocabulary, len(tags), vectors, settings)
    # A word that was seen n times stands in for an unknown one with a chance of 1 / (n + 1).
    chances = torch.tensor([1 / (counts[word] + 1) for word in vocabulary])
    shapes = torch.tensor([rows.get(shape_entry(word), UNKNOWN) for word in vocabulary])

    def loss_of(batch: list[int]) -> torch.Tensor:
        ids = padded([word_ids(sequences[index].words, rows) for index in batch], UNKNOWN)
        targets = padded([[tags.index(tag) for tag in sequences[index].tags] for index in batch], IGNORED)
        scores = network(torch.where(torch.rand(ids.shape) < chances[ids], shapes[ids], ids))
        if has_crf:
            return crf_loss(scores, network.transitions, targets)
        return nn.functional.nll_loss(scores.flatten(0, 1), targets.flatten())

    minimise(network, loss_of, [len(sequence.words) for sequence in sequences], settings, _EPOCHS, _LEARNING_RATE)
    export_onnx(network, {"ids": torch.zeros(1, 3, dtype=torch.long)}, out / NETWORK_FILE, {"ids": [0, 1]})
    return {"tags": tags, "transitions": network.transitions.tolist() if has_crf else [], "vocabulary": vocabulary}


def _network(vocabulary: Sequence[str], tags: int, vectors: Vectors, settings: ModelSettings) -> Network:
    hidden, layers = settings.width or _WIDTH, settings.layers or 1
    network = Network(len(vocabulary), tags, len(next(iter(vectors.values()))) if vectors else hidden, hidden, layers)
    for row, word in enumerate(vocabulary):
        if (vector := vectors.get(word, vectors.get(word.lower()))) is not None:
            network.embedding.weight.data[row] = torch.tensor(vector)
    return network
