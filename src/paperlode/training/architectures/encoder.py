"""Any Hugging Face encoder as a tagger. A word's tag is that of its first piece."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModelForTokenClassification

from paperlode.errors import UsageError
from paperlode.models.folder import ModelFolder
from paperlode.models.sequences import Tagged
from paperlode.training.architectures.batches import minimise
from paperlode.training.architectures.pretrained import DEVICE, inference, like_lengths, load_pretrained, run
from paperlode.training.architectures.tags import TaggedWords, tag_set
from paperlode.training.architectures.training import BERT
from paperlode.training.settings import ModelSettings

_LENGTH, _OVERLAP = 512, 0.05
_EPOCHS, _LEARNING_RATE = 3, 5e-5


class Window(NamedTuple):
    sequence: int
    pieces: list[int]
    words: list[int]  # the words that start in it, by their place in the sequence
    firsts: list[int]  # and the place of each one's first piece


def cut_windows(tokenizer: Any, sequences: Sequence[Sequence[str]], length: int) -> list[Window]:
    if not sequences:
        return []
    encoded = tokenizer(
        list(sequences),
        is_split_into_words=True,
        truncation=True,
        max_length=length,
        stride=max(round(_OVERLAP * length), 1),
        return_overflowing_tokens=True,
    )
    windows: list[Window] = []
    for index, sequence in enumerate(encoded["overflow_to_sample_mapping"]):
        firsts = {word: place for place, word in reversed(list(enumerate(encoded.word_ids(index)))) if word is not None}
        if windows and windows[-1].sequence == sequence:
            del firsts[min(firsts)]  # it may have lost its first piece, and the window before has it
        windows.append(Window(sequence, encoded["input_ids"][index], list(firsts), list(firsts.values())))
    return [window for window in windows if window.words]


def fit(sequences: Sequence[TaggedWords], out: Path, settings: ModelSettings) -> dict[str, Any]:
    tags = tag_set(sequences)
    name, length = settings.encoder or BERT, settings.max_length or _LENGTH
    torch.manual_seed(settings.seed)
    tokenizer, model = load_pretrained(
        AutoModelForTokenClassification, name, id2label=dict(enumerate(tags)), ignore_mismatched_sizes=True
    )
    longest = min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", length))
    if length > longest:
        raise UsageError(f"{name} reads at most {longest} word pieces: give --max-length {longest}.")
    model.get_input_embeddings().sparse = True  # a step then updates only the pieces that it saw
    windows = cut_windows(tokenizer, [sequence.words for sequence in sequences], length)

    def loss_of(batch: list[int]) -> torch.Tensor:
        chosen = [windows[index] for index in batch]
        targets = [tags.index(sequences[each.sequence].tags[word]) for each in chosen for word in each.words]
        scores = torch.cat(_word_scores(model, tokenizer, chosen))
        return torch.nn.functional.cross_entropy(scores, torch.tensor(targets, device=DEVICE))

    minimise(model, loss_of, [len(window.pieces) for window in windows], settings, _EPOCHS, _LEARNING_RATE)
    model.save_pretrained(out)
    tokenizer.save_pretrained(out)
    return {"tags": tags, "max_length": length}


class Encoder:
    def __init__(self, folder: ModelFolder) -> None:
        self._tags, self._length = np.array(folder.settings["tags"]), folder.settings["max_length"]
        self._tokenizer, self._model = load_pretrained(AutoModelForTokenClassification, str(folder.path))

    def __call__(self, sequences: Sequence[Sequence[str]]) -> list[Tagged]:
        """Where windows overlap, the surer one decides. A word without pieces keeps the first tag, which is outside."""
        windows = cut_windows(self._tokenizer, sequences, self._length)
        chances = [np.zeros((len(words), len(self._tags)), np.float32) for words in sequences]
        with inference():
            for batch in like_lengths([window.pieces for window in windows]):
                chosen = [windows[index] for index in batch]
                for window, scores in zip(chosen, _word_scores(self._model, self._tokenizer, chosen), strict=True):
                    known = chances[window.sequence]
                    known[window.words] = np.maximum(known[window.words], scores.softmax(1).cpu().numpy())
        return [(self._tags[each.argmax(1)].tolist(), each.max(1).tolist()) for each in chances]


def _word_scores(model: Any, tokenizer: Any, windows: Sequence[Window]) -> list[torch.Tensor]:
    logits = run(model, tokenizer, [window.pieces for window in windows]).logits.float()
    return [row[window.firsts] for row, window in zip(logits.unbind(), windows, strict=True)]
