"""Precision, recall and F1 from counts that add up, kept by document so that intervals can be bootstrapped."""

import logging
import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from paperlode.errors import UsageError
from paperlode.training.label_formats import read_as_given
from paperlode.training.span_files import Example, LabelledSpan

Match = Callable[[str, list[LabelledSpan], list[LabelledSpan]], "Counts"]  # a text, its gold and predicted spans
TOKEN = re.compile(r"[^\W\d_]+|\d+")
logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Counts:
    right: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of(cls, gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> "Counts":
        expected, found = Counter(gold), Counter(predicted)
        return cls((expected & found).total(), found.total(), expected.total())

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.right + other.right, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.gold, 1)


class Scores:
    """Counts by label and document. The averages take `averaged` labels (or all) with `fewest` gold items or more."""

    def __init__(self, averaged: Collection[str] | None = None, fewest: int = 0) -> None:
        self._averaged, self._fewest = averaged, fewest
        self._counts: dict[str, dict[Hashable, Counts]] = defaultdict(lambda: defaultdict(Counts))
        self._documents: dict[Hashable, int] = {}

    def add(self, document: Hashable, label: str, counts: Counts) -> None:
        self._documents.setdefault(document, len(self._documents))
        self._counts[label][document] += counts

    def add_class(self, document: Hashable, gold: str | None, predicted: str | None) -> None:
        """Count one classification. None is the negative class; without it, micro F1 is the accuracy."""
        for label in {gold, predicted}:
            if label is not None:
                self.add(document, label, Counts(int(gold == predicted), int(predicted == label), int(gold == label)))

    def add_all(self, label: str, other: "Scores") -> None:
        """Count under one label all that makes up the other's micro average."""
        for each in other.averaged:
            for document, counts in other._counts[each].items():
                self.add((label, document), label, counts)

    def __getitem__(self, label: str) -> Counts:
        return sum(self._counts.get(label, {}).values(), Counts())

    @property
    def labels(self) -> list[str]:
        return sorted(self._counts)

    @property
    def averaged(self) -> list[str]:
        chosen = [label for label in self.labels if self._averaged is None or label in self._averaged]
        return [label for label in chosen if self[label].gold >= self._fewest] or chosen

    @property
    def micro(self) -> Counts:
        return sum((self[label] for label in self.averaged), Counts())

    @property
    def macro_f1(self) -> float:
        return float(np.mean([self[label].f1 for label in self.averaged] or [0]))

    def interval(self, labels: Sequence[str], macro: bool = False, rounds: int = 1000) -> tuple[float, float]:
        """The 95% interval of the labels' micro or macro F1, by a seeded bootstrap over documents."""
        if not labels:
            return 0, 0
        size = len(self._documents)
        table = np.zeros((size, len(labels), 2))
        for column, label in enumerate(labels):
            for document, counts in self._counts[label].items():
                table[self._documents[document], column] = 2 * counts.right, counts.predicted + counts.gold
        table = table if macro else table.sum(1, keepdims=True)
        random = np.random.default_rng(0)
        draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(rounds))
        totals = np.array([draw @ table.reshape(size, -1) for draw in draws]).reshape(rounds, -1, 2)
        present = (totals[..., 1] > 0).sum(1)  # a label that a draw lacks has no F1 there, rather than one of zero
        sums = (totals[..., 0] / np.maximum(totals[..., 1], 1)).sum(1)
        low, high = np.percentile(sums[present > 0] / present[present > 0] if present.any() else [0], [2.5, 97.5])
        return float(low), float(high)


def exact(text: str, gold: list[LabelledSpan], predicted: list[LabelledSpan]) -> Counts:
    return Counts.of({(span.start, span.end) for span in gold}, {(span.start, span.end) for span in predicted})


def overlapping(text: str, gold: list[LabelledSpan], predicted: list[LabelledSpan]) -> Counts:
    """A predicted span is right when it overlaps a gold span that no other has taken."""
    free = sorted(gold, key=lambda span: span.end)
    for span in sorted(predicted, key=lambda span: span.end):
        if taken := next((other for other in free if other.start < span.end and span.start < other.end), None):
            free.remove(taken)
    return Counts(len(gold) - len(free), len(predicted), len(gold))


def by_token(text: str, gold: list[LabelledSpan], predicted: list[LabelledSpan]) -> Counts:
    """Each word and number counts, and punctuation does not."""
    sides = (
        {token.span() for span in spans for token in TOKEN.finditer(text, span.start, span.end)}
        for spans in (gold, predicted)
    )
    return Counts.of(*sides)


def score_spans(
    pairs: Iterable[tuple[Example, Example]],
    match: Match = exact,
    labels: Collection[str] | None = None,
    into: Scores | None = None,
) -> Scores:
    """Score (gold, predicted) examples on `labels` (or all), but only on those annotated in each gold example."""
    scores = Scores() if into is None else into
    for number, (gold, predicted) in enumerate(pairs):
        present = {span.label for span in gold.spans + predicted.spans} if labels is None else set(labels)
        for label in present if gold.labels is None else present.intersection(gold.labels):
            expected, found = ([span for span in each.spans if span.label == label] for each in (gold, predicted))
            scores.add(number if gold.doc is None else gold.doc, label, match(gold.text, expected, found))
    return scores


def pair_with_file(gold: Sequence[Example], predictions: Path) -> list[tuple[Example, Example]]:
    return pair_by_text(gold, read_as_given(predictions), predictions)


def pair_by_text(gold: Sequence[Example], others: Iterable[Example], source: Path) -> list[tuple[Example, Example]]:
    """Join by text, in order, whatever a tokeniser did to its spaces. Gold rows without a partner are left out."""
    by_text: dict[str, deque[Example]] = defaultdict(deque)
    for example in others:
        by_text["".join(example.text.split())].append(example)
    waiting = ((example, by_text["".join(example.text.split())]) for example in gold)
    pairs = [(example, _respaced(queue.popleft(), example.text)) for example, queue in waiting if queue]
    if not pairs:
        raise UsageError(f"No text in {source} is among the labelled ones. Give the file with the same texts.")
    if missing := len(gold) - len(pairs):
        logger.warning("%s lacks %d of the %d labelled texts, which are left out.", source, missing, len(gold))
    return pairs


def _respaced(example: Example, text: str) -> Example:
    if example.text == text:
        return example
    old, new = ([offset for offset, each in enumerate(side) if not each.isspace()] for side in (example.text, text))
    ranges = ((bisect_left(old, span.start), bisect_left(old, span.end), span) for span in example.spans)
    spans = [replace(span, start=new[first], end=new[stop - 1] + 1) for first, stop, span in ranges if first < stop]
    return replace(example, text=text, spans=spans)
