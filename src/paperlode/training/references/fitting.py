"""Train the network on a stream of samples, and save or load it as a model folder."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor

from paperlode.models.features import TokenFeatures
from paperlode.models.folder import NETWORK_FILE, write_settings
from paperlode.references.encoding import LABELS, UNKNOWN, Vocabulary, encode, split_tokens
from paperlode.references.labeller import KIND, VOCABULARY_FILE
from paperlode.training.export import export_onnx, observe_ranges
from paperlode.training.loop import Schedule, train
from paperlode.training.references.network import TAGS, Network
from paperlode.training.references.pieces import OUTSIDE, Piece, text_of

Sample = list[Piece]
Draw = Callable[[Random], Sample]
BATCH_SIZE = 64
_SORTED_TOGETHER = 4  # batches whose strings are shared out by length, so that little of a batch is padding
_FREE_AXES = {"members": [1], "lanes": [1, 2], "cells": [1]}  # the first axis, for the other inputs
_FIELD_EDGE_WEIGHT = 3


def count_vocabulary(texts: Sequence[str], size: int) -> Vocabulary:
    """The commonest words, commonest first."""
    chunks = ("\n".join(texts[first : first + 5000]) for first in range(0, len(texts), 5000))
    words = np.concatenate([TokenFeatures(split_tokens(chunk)).lower for chunk in chunks])
    hashes, counts = np.unique(words, return_counts=True)
    return Vocabulary(hashes[np.argsort(-counts, kind="stable")[:size]])


def fit(network: Network, vocabulary: Vocabulary, draw: Draw, schedule: Schedule, checkpoint: Path | None) -> None:
    @functools.lru_cache(maxsize=1)
    def sorted_samples(number: int) -> list[Sample]:
        random = Random(f"{schedule.seed} {number}")
        samples = [draw(random) for _ in range(BATCH_SIZE * _SORTED_TOGETHER)]
        return sorted(samples, key=lambda sample: len(text_of(sample)))

    def loss_at(step: int) -> Tensor:
        number, part = divmod(step, _SORTED_TOGETHER)
        inputs, allowed, weights = _tensors(sorted_samples(number)[part * BATCH_SIZE :][:BATCH_SIZE], vocabulary)
        inputs["words"] = _forget_words(inputs["words"])
        likelihood = (network.logits(**inputs)[:-1].float().softmax(1) * allowed).sum(1)
        return -((likelihood + 1e-4).log() * weights).sum() / BATCH_SIZE  # the floor blunts the pull of wrong labels

    train(network, loss_at, schedule, checkpoint, "Training the reference parser")


def save_model(network: Network, vocabulary: Vocabulary, draw: Draw, folder: Path) -> None:
    random = Random(0)
    inputs = _tensors([draw(random) for _ in range(1000)], vocabulary)[0]
    ranges = observe_ranges(network, lambda: network(*inputs.values()))
    export_onnx(network, inputs, folder / NETWORK_FILE, {name: _FREE_AXES.get(name, [0]) for name in inputs}, ranges)
    np.save(folder / VOCABULARY_FILE, vocabulary.hashes)
    write_settings(folder, KIND, {"labels": LABELS})


def _forget_words(words: Tensor) -> Tensor:
    """Make some words unknown, rare ones most often, as they will be in new text."""
    chance = 0.4 * (words / 50_000).clamp(max=1) ** 0.4
    return torch.where(torch.rand(len(words)) < chance, UNKNOWN, words)


@functools.cache
def _allowed_tags(label: str) -> np.ndarray:
    """Which tags are right for the first token of a piece, and which for its later ones."""
    allowed = np.zeros((2, TAGS), np.float32)
    options = label.split("|")
    for option in options:
        if option == OUTSIDE:
            allowed[:, 0] = 1
        else:
            begin = 1 + LABELS.index(option)
            allowed[0, begin] = allowed[1, begin + len(LABELS)] = 1
            allowed[1, begin] = OUTSIDE in options  # unlabelled text may hold several fields
    return allowed


def _tensors(samples: Sequence[Sample], vocabulary: Vocabulary) -> tuple[dict[str, Tensor], Tensor, Tensor]:
    """The network's inputs and, for each token, the tags that are right and its weight in the loss."""
    batch = encode([text_of(sample) for sample in samples], vocabulary)
    pieces = [piece for sample in samples for piece in [*sample, ("\n", OUTSIDE)]]
    owners = np.cumsum([len(text) for text, _ in pieces]).searchsorted(batch.tokens.starts[:-1], "right")
    is_later = np.diff(owners, prepend=-1) == 0
    allowed = np.stack([_allowed_tags(label) for _, label in pieces])[owners, is_later.astype(np.intp)]
    weights = np.where(is_later, 1, _FIELD_EDGE_WEIGHT).astype(np.float32)
    inputs = {name: torch.from_numpy(values).long() for name, values in batch.inputs.items()}
    return inputs, torch.from_numpy(allowed), torch.from_numpy(weights)
