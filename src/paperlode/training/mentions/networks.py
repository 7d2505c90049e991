"""The scout, which glances at every uncommon word, and the reader, which reads around those that it passes on."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from paperlode.mentions.tagging.encoding import RUN_FEATURES, TOKEN_ROWS, WORD_ROWS
from paperlode.mentions.tagging.lexicon import LIKENESSES
from paperlode.mentions.tagging.windows import GLANCE
from paperlode.training.mentions.samples import ROWS
from paperlode.training.mentions.targets import OUTPUTS


class Shape(NamedTuple):
    plan: str  # a character a layer: a digit is a convolution with that gap, r a BiLSTM, p pooling over the paper
    size: int = 128
    hidden: int = 64  # of a BiLSTM
    dropout: float = 0.2


class Words(nn.Module):
    """A vector for each distinct word, from the lexicon's and from its hashed spelling."""

    def __init__(self, vector_size: int, hashed_size: int, size: int) -> None:
        super().__init__()
        self.hashed = nn.Embedding(WORD_ROWS, hashed_size)
        self.project = nn.Linear(vector_size + hashed_size, size)
        nn.init.zeros_(self.hashed.weight)

    def forward(self, vectors: Tensor, word_ids: Tensor) -> Tensor:
        spelling = self.hashed(word_ids.T).sum(0) * 3
        words: Tensor = self.project(torch.cat([vectors, spelling], 1))
        return words


class Scout(nn.Module):
    def __init__(self, vector_size: int, size: int = 24, hidden: int = 64) -> None:
        super().__init__()
        self.words = Words(vector_size, 8, hidden + size)
        self.likeness = nn.Linear(len(LIKENESSES), hidden + size, bias=False)
        self.tokens = nn.Embedding(TOKEN_ROWS, size)
        self.glance = nn.Linear((2 * GLANCE + 2) * size, hidden)
        self.head = nn.Linear(hidden, 1)
        self._sizes = [hidden, size]
        nn.init.normal_(self.tokens.weight, std=0.1)
        nn.init.constant_(self.head.bias, -4)

    def forward(
        self, vectors: Tensor, word_ids: Tensor, likeness: Tensor, neighbours: Tensor, token_ids: Tensor
    ) -> Tensor:
        """For each place, the logit of lying in a name. `neighbours` holds the word of each token around it."""
        own, context = (self.words(vectors, word_ids) + self.likeness(likeness * 3)).split(self._sizes, 1)
        seen = [functional.embedding(neighbours, context).flatten(1), self.tokens(token_ids.T).sum(0).to(context.dtype)]
        hidden = self.glance(torch.cat(seen, 1)) + functional.embedding(neighbours[:, GLANCE], own)
        logits: Tensor = self.head(hidden.relu())[:, 0]
        return logits


class Convolution(nn.Module):
    """Over three tokens, written as a linear layer so that it can run in int8."""

    def __init__(self, size: int, gap: int) -> None:
        super().__init__()
        self._gap = gap
        self.mix, self.out = nn.Linear(3 * size, size), nn.Linear(size, size)

    def forward(self, states: Tensor) -> Tensor:
        edge = states.new_zeros(self._gap, self.out.in_features)
        padded = torch.cat([edge, states, edge])
        seen = torch.cat([padded[: -2 * self._gap], states, padded[2 * self._gap :]], 1)
        change: Tensor = self.out(self.mix(seen).relu())
        return change


class Recurrence(nn.Module):
    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.lstm, self.out = nn.LSTM(size, hidden, bidirectional=True), nn.Linear(2 * hidden, size)

    def forward(self, states: Tensor) -> Tensor:
        rows = ROWS if self.training else 1  # several rows train much faster than one
        read = self.lstm(states.reshape(rows, -1, self.lstm.input_size).transpose(0, 1))[0]
        change: Tensor = self.out(read.transpose(0, 1).reshape(-1, self.out.in_features))
        return change


class Pooling(nn.Module):
    """Tells each token what the clearest uses of its word in the paper look like."""

    def __init__(self, size: int, pooled: int = 47) -> None:
        super().__init__()
        self.offer, self.out = nn.Linear(size, pooled + 1), nn.Linear(pooled, size)

    def forward(self, states: Tensor, word_of: Tensor) -> Tensor:
        offers = self.offer(states).float()
        weights = offers[:, :1].clamp(-8, 8).exp()
        shares = torch.cat([weights, weights * offers[:, 1:]], 1)
        totals = functional.embedding(word_of, _SumByWord.apply(shares, word_of))  # type: ignore[no-untyped-call]
        change: Tensor = self.out(totals[:, 1:] / totals[:, :1]).to(states.dtype)
        return change


class _SumByWord(torch.autograd.Function):
    """`index_add`, which the exporter does not translate when an index repeats."""

    @staticmethod
    def forward(context: Any, shares: Tensor, word_of: Tensor) -> Tensor:
        context.save_for_backward(word_of)
        return torch.zeros_like(shares).index_add_(0, word_of, shares)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient.index_select(0, context.saved_tensors[0]), None

    @staticmethod
    def symbolic(graph: Any, shares: Any, word_of: Any) -> Any:
        zeros = graph.op("ConstantOfShape", graph.op("Shape", shares))
        rows = graph.op("Unsqueeze", word_of, graph.op("Constant", value_t=torch.tensor([1])))
        return graph.op("ScatterND", zeros, rows, shares, reduction_s="add")


def _layer(letter: str, size: int, hidden: int) -> nn.Module:
    if letter.isdigit():
        return Convolution(size, int(letter))
    return Pooling(size) if letter == "p" else Recurrence(size, hidden)


class Reader(nn.Module):
    def __init__(self, vector_size: int, shape: Shape) -> None:
        super().__init__()
        plan, size, hidden, self.dropout = shape
        self.words = Words(vector_size, 32, size)
        self.tokens = nn.Embedding(TOKEN_ROWS, 16)
        self.marks = nn.Linear(16 + RUN_FEATURES + 1, size)
        self.layers = nn.ModuleList(_layer(letter, size, hidden) for letter in plan)
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(len(plan) + 1))
        self.head = nn.Linear(size, OUTPUTS)
        nn.init.normal_(self.tokens.weight, std=0.5)
        nn.init.constant_(self.head.bias, -3)

    def forward(self, *inputs: Tensor) -> Tensor:
        """For each token, the logits that `Targets` describes."""
        logits: Tensor = self.head(self.read(*inputs))
        return logits

    def read(
        self, vectors: Tensor, word_ids: Tensor, word_of: Tensor, token_ids: Tensor, likeness: Tensor, opens: Tensor
    ) -> Tensor:
        marks = torch.cat([self.tokens(token_ids.T).sum(0), likeness * 2, opens[:, None] * 4], 1)
        words = self.words(self._drop(vectors), word_ids)
        states = self._drop(functional.embedding(word_of, words) + self.marks(marks))
        for layer, norm in zip(self.layers, self.norms, strict=False):
            change = layer(norm(states), word_of) if isinstance(layer, Pooling) else layer(norm(states))
            states = states + self._drop(change)
        normalised: Tensor = self.norms[-1](states)
        return normalised

    def _drop(self, states: Tensor) -> Tensor:
        """Dropout from a few masks in turn, since drawing one for each token takes a fifth of the training time."""
        if not self.training:
            return states
        masks = functional.dropout(states.new_ones(251, states.shape[1]), self.dropout)
        return states * masks[torch.randint(len(masks), [len(states)])]
