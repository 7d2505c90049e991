"""The network at work: strings in, labelled spans out."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from paperlode.errors import UsageError
from paperlode.models.folder import open_model
from paperlode.models.sequences import Row
from paperlode.models.span_tagger import SpanTagger, is_span_tagger
from paperlode.references.encoding import LABELS, Batch, Vocabulary, encode
from paperlode.text.tokens import SYMBOL

SHIPPED = Path(__file__).parent / "weights"
KIND, VOCABULARY_FILE = "references", "vocabulary.npy"
OUTSIDE, BEGIN, INSIDE = range(3)
_LOWEST_SCORE = 0.25
_WORDY = ("author", "editor", "title", "journal", "booktitle", "series", "publisher", "location", "institution")
_IS_WORDY = np.array([label in _WORDY for label in LABELS])
_IS_SEPARATOR = np.array([chr(code) in ".,;:" for code in range(128)])
_MARKER = LABELS.index("marker")
_BATCH_CHARACTERS = 12_000  # keeps the network's arrays in the processor's cache


class Span(TypedDict):
    label: str
    start: int
    end: int
    score: float


Labeller = Callable[[Sequence[str]], list[list[Span]]]


class _Pieces(NamedTuple):
    first: NDArray[np.intp]
    stop: NDArray[np.intp]  # just past the last token
    labels: NDArray[np.intp]
    scores: NDArray[np.float32]


def read_vocabulary(folder: Path) -> Vocabulary:
    try:
        return Vocabulary(np.load(folder / VOCABULARY_FILE, allow_pickle=False))
    except (OSError, ValueError, EOFError) as error:
        raise UsageError(f"Cannot read {folder / VOCABULARY_FILE} ({error}). Copy or train the model again.") from error


class NetworkLabeller:
    def __init__(self, folder: Path) -> None:
        self._network = open_model(folder, KIND).network()
        self._vocabulary = read_vocabulary(folder)

    def __call__(self, strings: Sequence[str]) -> list[list[Span]]:
        """The spans of each string, in order and not overlapping."""
        found: list[list[Span]] = [[] for _ in strings]
        for chosen in _batches(strings):
            batch = encode([strings[i] for i in chosen], self._vocabulary)
            pieces = _merged(batch, _pieces(batch, *self._network(**batch.inputs)))
            for owner, label, start, end, score in _located(batch, pieces):
                found[chosen[owner]].append({"label": LABELS[label], "start": start, "end": end, "score": score})
        return found


@functools.cache
def load_labeller(model: Path | None = None) -> Labeller:
    if model and is_span_tagger(folder := open_model(model, KIND)):
        tag = SpanTagger(folder)
        return lambda strings: [[_as_span(*span) for span in spans] for spans in tag([Row(text) for text in strings])]
    return NetworkLabeller(model or SHIPPED)


def _as_span(start: int, end: int, label: str, score: float) -> Span:
    return {"label": label, "start": start, "end": end, "score": round(score, 3)}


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


def _pieces(batch: Batch, roles: NDArray[np.float32], labels: NDArray[np.float32]) -> _Pieces:
    """Cut each string where the tokens' roles say, then let the tokens of each piece vote on its label.

    A piece's score is the mean probability of its label, times that of its less certain edge.
    """
    role = roles.argmax(1)
    is_outside = role == OUTSIDE
    opens = role != INSIDE
    opens[1:] |= is_outside[:-1] | (batch.owners[1:] != batch.owners[:-1])
    opens[0] = True
    cuts = np.flatnonzero(opens)
    is_field = (np.logical_or.reduceat(_is_word(batch), cuts) & ~is_outside.take(cuts))[:-1]  # the last is the padding
    first, stop = cuts[:-1][is_field], cuts[1:][is_field]
    votes = np.add.reduceat(labels, cuts)[:-1][is_field]
    closes = np.where(batch.owners.take(stop) == batch.owners.take(first), 1 - roles[stop, INSIDE], 1)
    scores = votes.max(1) / (stop - first) * np.minimum(roles[first, BEGIN], closes)
    return _Pieces(first, stop, votes.argmax(1), scores)


def _merged(batch: Batch, pieces: _Pieces) -> _Pieces:
    """Neighbours with one label and no word between them are nearly always one field, cut at a full stop or comma."""
    first, stop, labels, scores = pieces
    words, owners = _is_word(batch).cumsum(), batch.owners.take(first)
    continues = np.zeros(len(first) + 1, np.bool_)
    continues[1:-1] = (labels[1:] == labels[:-1]) & _IS_WORDY.take(labels[1:]) & (owners[1:] == owners[:-1])
    continues[1:-1] &= words.take(first[1:] - 1) == words.take(stop[:-1] - 1)
    heads = np.flatnonzero(~continues[:-1])
    is_kept = (scores.take(heads) >= _LOWEST_SCORE) | continues.take(heads + 1)
    merged = first.take(heads), stop[~continues[1:]], labels.take(heads), np.minimum.reduceat(scores, heads)
    return _Pieces._make(column[is_kept] for column in merged)


def _located(batch: Batch, pieces: _Pieces) -> Iterator[tuple[int, int, int, int, float]]:
    """Each piece's string, label, offsets in that string and score. Only a marker keeps a final separator."""
    tokens, last = batch.tokens, pieces.stop - 1
    last -= _IS_SEPARATOR.take(tokens.codes.take(tokens.starts.take(last)), mode="clip") & (pieces.labels != _MARKER)
    owners = batch.owners.take(pieces.first)
    offsets = batch.offsets.take(owners)
    starts, ends = tokens.starts.take(pieces.first) - offsets, tokens.ends.take(last) - offsets
    columns = (owners, pieces.labels, starts, ends, pieces.scores.astype(float).clip(0, 1).round(3))
    return zip(*(column.tolist() for column in columns), strict=True)


def _is_word(batch: Batch) -> NDArray[np.bool_]:
    is_word: NDArray[np.bool_] = batch.tokens.classes.take(batch.tokens.starts) != SYMBOL
    return is_word
