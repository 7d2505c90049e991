"""The reference labeller's network: convolutions over tokens, around a recurrent layer over groups of tokens."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paperlode.references.encoding import LABELS, TRAITS

WORD_WIDTH, TRAIT_WIDTH, WIDTH, MEMORY = 32, 16, 96, 64
TAGS = 1 + 2 * len(LABELS)  # outside, then the first token of each label, then the later tokens of each


def _rows(table: Tensor, indices: Tensor) -> Tensor:
    return functional.embedding(indices, table)


class Convolution(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.linear = nn.Linear(3 * WIDTH, WIDTH)

    def forward(self, states: Tensor, neighbours: Tensor) -> Tensor:
        change: Tensor = self.linear(_rows(states, neighbours).flatten(1))
        return states + change.relu()


class Context(nn.Module):
    """What the rest of its string says about each token."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.narrow = nn.Linear(WIDTH, MEMORY)
        self.directions = nn.ModuleList(nn.LSTM(MEMORY, MEMORY) for _ in range(2))
        self.linear = nn.Linear(2 * MEMORY, WIDTH)

    def forward(self, states: Tensor, members: Tensor, lanes: Tensor, cells: Tensor, groups: Tensor) -> Tensor:
        pooled = self.narrow(self.norm(_rows(states, members).amax(0)))
        memories = [
            _rows(recurrent(_rows(pooled, lanes[direction]))[0].flatten(0, 1), cells[direction])
            for direction, recurrent in enumerate(self.directions)
        ]
        return states + _rows(self.linear(torch.cat(memories, 1)), groups)


class Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words + 1, WORD_WIDTH)
        self.traits = nn.Embedding(TRAITS, TRAIT_WIDTH)
        self.convolutions = nn.ModuleList(Convolution() for _ in range(5))
        self.context = Context()
        self.norm = nn.LayerNorm(WIDTH)
        self.output = nn.Linear(WIDTH, TAGS)
        nn.init.normal_(self.words.weight, std=0.02)
        nn.init.normal_(self.traits.weight, std=0.02)

    def logits(
        self,
        words: Tensor,
        traits: Tensor,
        near: Tensor,
        far: Tensor,
        members: Tensor,
        lanes: Tensor,
        cells: Tensor,
        groups: Tensor,
    ) -> Tensor:
        """The arguments are those of `encoding.encode`."""
        spelling = functional.dropout1d(self.traits(traits), 0.05, self.training).flatten(1)
        states = 8 * torch.cat([self.words(words), spelling], 1)  # scaled, to learn faster
        if torch.is_autocast_enabled("cpu"):
            states = states.bfloat16()
        states = self.convolutions[1](self.convolutions[0](states, near), near)
        states = self.context(states, members, lanes, cells, groups)
        for convolution, neighbours in zip(self.convolutions[2:], (near, far, near), strict=True):
            states = convolution(states, neighbours)
        logits: Tensor = self.output(self.norm(states))
        return logits

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """For each token, the probabilities of its role (outside, begin, inside) and of its label."""
        outside, begin, inside = self.logits(*inputs).softmax(1).split_with_sizes([1, len(LABELS), len(LABELS)], 1)
        return torch.cat([outside, begin.sum(1, keepdim=True), inside.sum(1, keepdim=True)], 1), begin + inside
