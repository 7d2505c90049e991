"""ColBERT's late interaction: each piece of a query counts with the piece of a passage that is most like it."""

import string
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import BertConfig, BertModel, BertPreTrainedModel

from paperlode.training.architectures.pretrained import DEVICE, inference, like_lengths, load_pretrained, run

_WIDTH, _QUERY_PIECES = 128, 32
_QUERY_MARK, _PASSAGE_MARK = "[unused0]", "[unused1]"


class Network(BertPreTrainedModel):
    def __init__(self, config: BertConfig) -> None:
        super().__init__(config)
        self.bert = BertModel(config, add_pooling_layer=False)  # type: ignore[no-untyped-call]
        self.linear = torch.nn.Linear(config.hidden_size, _WIDTH, bias=False)
        self.post_init()  # type: ignore[no-untyped-call]

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        states = self.bert(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        return torch.nn.functional.normalize(self.linear(states).float(), dim=-1)


class ColbertIndex:
    """An exact search, without the compression that millions of passages would need."""

    def __init__(self, name: str, passages: Sequence[str], longest: int) -> None:
        self._tokenizer, self._network = load_pretrained(Network, name)
        rows = self._pieces(passages, _PASSAGE_MARK, longest)
        punctuation = self._tokenizer.convert_tokens_to_ids(list(string.punctuation))
        vectors: dict[int, NDArray[np.float32]] = {}
        with inference():
            for batch in like_lengths(rows):
                states = run(self._network, self._tokenizer, [rows[index] for index in batch]).cpu().numpy()
                for index, each in zip(batch, states, strict=True):
                    vectors[index] = each[np.flatnonzero(~np.isin(rows[index], punctuation))]
        in_order = [vectors[index] for index in range(len(rows))]
        self._vectors, self._firsts = np.concatenate(in_order), np.cumsum([0, *map(len, in_order[:-1])])

    def scores(self, query: str) -> NDArray[np.float32]:
        """One for each passage. A query is filled up with masks, which nothing attends to but which are scored."""
        (row,) = self._pieces([query], _QUERY_MARK, _QUERY_PIECES)
        ids = torch.tensor([row + [self._tokenizer.mask_token_id] * (_QUERY_PIECES - len(row))], device=DEVICE)
        with inference():
            vectors = self._network(ids, (torch.arange(_QUERY_PIECES, device=DEVICE) < len(row))[None].long())
        likeness = vectors[0].cpu().numpy() @ self._vectors.T
        scores: NDArray[np.float32] = np.maximum.reduceat(likeness, self._firsts, 1).sum(0)
        return scores

    def _pieces(self, texts: Sequence[str], mark: str, longest: int) -> list[list[int]]:
        rows = self._tokenizer(list(texts), truncation=True, max_length=longest - 1)["input_ids"]
        return [[row[0], self._tokenizer.convert_tokens_to_ids(mark), *row[1:]] for row in rows]
