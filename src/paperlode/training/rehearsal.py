"""What keeps a fine-tuned network from forgetting. Users lack the corpora that it first learnt from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn

DEMO_SHARD = Path(__file__).parents[1] / "data" / "demo" / "s2orc.jsonl"


@contextmanager
def keeping_change(network: nn.Module, share: float) -> Iterator[None]:
    """The weights end this far along the way from where they were to where the block has trained them."""
    old = [parameter.detach().clone() for parameter in network.parameters()]
    yield
    with torch.no_grad():
        for parameter, start in zip(network.parameters(), old, strict=True):
            parameter.lerp_(start, 1 - share)
