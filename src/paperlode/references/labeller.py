"""The network at work: strings in, labelled spans out."""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from paperlode.errors import UsageError
from paperlode.models.folder import open_model
from paperlode.references.encoding import LABELS, Batch, Vocabulary, encode
from paperlode.text.tokens import SYMBOL

SHIPPED = Path(__file__).parent / "weights"
KIND, VOCABULARY_FILE = "references", "vocabulary.npy"
OUTSIDE, BEGIN, INSIDE = range(3)
_LOWEST_SCORE = 0.25
_WORDY = {"author", "editor", "title", "journal", "booktitle", "series", "publisher", "location", "institution"}
_GAP = re.compile(r"\W{0,5}")
_BATCH_CHARACTERS = 12_000  # keeps the network's arrays in the processor's cache


class Span(TypedDict):
    label: str
    start: int
    end: int
    score: float


def read_vocabulary(folder: Path) -> Vocabulary:
    try:
        return Vocabulary(np.load(folder / VOCABULARY_FILE, allow_pickle=False))
    except (OSError, ValueError, EOFError) as error:
        raise UsageError(f"Cannot read {folder / VOCABULARY_FILE} ({error}). Copy or train the model again.") from error


class Labeller:
    def __init__(self, folder: Path) -> None:
        self._network = open_model(folder, KIND).network()
        self._vocabulary = read_vocabulary(folder)

    def __call__(self, strings: Sequence[str]) -> list[list[Span]]:
        """The spans of each string, in order and not overlapping."""
        found: list[list[Span]] = [[] for _ in strings]
        for chosen in _batches(strings):
            batch = encode([strings[i] for i in chosen], self._vocabulary)
            for owner, label, start, end, score in _decode(batch, *self._network(**batch.inputs)):
                index = chosen[owner]
                _add(found[index], strings[index], {"label": LABELS[label], "start": start, "end": end, "score": score})
        return [[span for span in spans if span["score"] >= _LOWEST_SCORE] for spans in found]


@functools.cache
def load_labeller(model: Path | None = None) -> Labeller:
    return Labeller(model or SHIPPED)


def _batches(strings: Sequence[str]) -> Iterator[list[int]]:
    """Strings of like length go together, since the recurrent layer pads them to the longest."""
    batch: list[int] = []
    for index in sorted(range(len(strings)), key=lambda index: len(strings[index])):
        if batch and len(strings[index]) * len(batch) > _BATCH_CHARACTERS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _add(spans: list[Span], string: str, span: Span) -> None:
    """Two neighbours with one label are nearly always one field, cut at a full stop or comma inside it."""
    if span["label"] != "marker":
        while string[span["end"] - 1] in " .,;:":
            span["end"] -= 1
    last = spans[-1] if spans else span
    if spans and last["label"] == span["label"] in _WORDY and _GAP.fullmatch(string, last["end"], span["start"]):
        last["end"], last["score"] = span["end"], max(min(last["score"], span["score"]), _LOWEST_SCORE)
    else:
        spans.append(span)


def _decode(
    batch: Batch, roles: NDArray[np.float32], labels: NDArray[np.float32]
) -> Iterator[tuple[int, int, int, int, float]]:
    """Cut each string where the tokens' roles say, then let the tokens of each piece vote on its label.

    A span's score is the mean probability of its label, times that of its less certain edge.
    """
    role = roles.argmax(1)
    is_outside = role == OUTSIDE
    opens = role != INSIDE
    opens[1:] |= is_outside[:-1] | (batch.owners[1:] != batch.owners[:-1])
    opens[0] = True
    cuts = np.flatnonzero(opens)
    has_word = np.logical_or.reduceat(batch.tokens.classes.take(batch.tokens.starts) != SYMBOL, cuts)
    is_field = (has_word & ~is_outside.take(cuts))[:-1]  # the last piece is the padding
    first, stop = cuts[:-1][is_field], cuts[1:][is_field]
    votes = np.add.reduceat(labels, cuts)[:-1][is_field]
    owners = batch.owners.take(first)
    closes = np.where(batch.owners.take(stop) == owners, 1 - roles[stop, INSIDE], 1)
    scores = votes.max(1) / (stop - first) * np.minimum(roles[first, BEGIN], closes)
    offsets = batch.offsets.take(owners)
    starts, ends = batch.tokens.starts.take(first) - offsets, batch.tokens.ends.take(stop - 1) - offsets
    columns = (owners, votes.argmax(1), starts, ends, scores.astype(float).clip(0, 1).round(3))
    return zip(*(column.tolist() for column in columns), strict=True)
