"""Minimising a loss over sequences of unequal length."""

import functools
import math
import random
from collections.abc import Callable, Sequence

import torch
from torch import nn

from paperlode.training.loop import Schedule, train
from paperlode.training.settings import ModelSettings

IGNORED = -100  # the target of padding, as torch's losses expect it
_BATCH_SIZE = 16
_BATCHES_SORTED_TOGETHER = 20
_EPOCHS_WITHOUT_DROPOUT = 2  # too few to learn the examples by heart, and dropout is slow on a CPU


def padded(rows: Sequence[Sequence[int]], filler: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])


def minimise(
    model: nn.Module,
    loss_of: Callable[[list[int]], torch.Tensor],
    lengths: Sequence[int],
    settings: ModelSettings,
    epochs: int,
    learning_rate: float,
) -> None:
    """`loss_of` is given the indices of a batch. The settings overrule the last two arguments."""
    size = settings.batch_size or _BATCH_SIZE
    per_epoch = math.ceil(len(lengths) / size)
    steps = settings.steps or per_epoch * (settings.epochs or epochs)
    schedule = Schedule(steps, settings.learning_rate or learning_rate, warm_up=0.1, seed=settings.seed)
    if steps <= _EPOCHS_WITHOUT_DROPOUT * per_epoch:
        for layer in model.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = 0

    @functools.lru_cache(1)
    def batches(epoch: int) -> list[list[int]]:
        return _shuffled_batches(lengths, size, random.Random(f"{settings.seed} {epoch}"))

    train(model, lambda step: loss_of(batches(step // per_epoch)[step % per_epoch]), schedule)


def _shuffled_batches(lengths: Sequence[int], size: int, rng: random.Random) -> list[list[int]]:
    """Sequences of like length go together, which saves padding."""
    order, pool = rng.sample(range(len(lengths)), len(lengths)), size * _BATCHES_SORTED_TOGETHER
    pools = (sorted(order[first : first + pool], key=lengths.__getitem__) for first in range(0, len(order), pool))
    batches = [indices[first : first + size] for indices in pools for first in range(0, len(indices), size)]
    return rng.sample(batches, len(batches))
