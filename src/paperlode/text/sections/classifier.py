"""A linear-chain model over the body's headings. Numbering and standard titles overrule it."""

import functools
from collections.abc import Iterable, Sequence
from operator import add
from pathlib import Path

from paperlode.models.linear import LinearClassifier
from paperlode.paper import Heading
from paperlode.text.sections.features import place_features, transition_feature, word_features
from paperlode.text.sections.outline import Section, body_sections, read_title, split_number

SHIPPED_MODEL = Path(__file__).parent / "weights"
MODEL_FILE = "sections.json.gz"
_CERTAIN = 1000.0


def classify_headings(headings: Sequence[Heading], model: Path = SHIPPED_MODEL) -> list[str]:
    """The section class of each of a paper's headings, given in order."""
    sections = body_sections(headings)
    found = dict(zip((section.position for section in sections), _load(model).classify(sections), strict=True))
    return [
        found.get(position) or read_title(split_number(heading).text).outside or "other"
        for position, heading in enumerate(headings)
    ]


class _Chain:
    def __init__(self, model: LinearClassifier) -> None:
        self._labels, self._weights = model.labels, model.weights
        self._zeros = [0.0] * len(model.labels)
        steps = [self._scores([transition_feature(label)]) for label in model.labels]
        self._steps_into = list(zip(*steps, strict=True))
        self._word_scores = functools.lru_cache(maxsize=4096)(lambda words: self._scores(word_features(words)))

    def classify(self, sections: Sequence[Section]) -> list[str]:
        units: list[list[float]] = []  # a section and its numbered parts are classified as one
        unit_of: list[int] = []
        for section, place in zip(sections, place_features(sections), strict=True):
            scores = list(map(add, self._word_scores(section.title.words), self._scores(place)))
            if section.continues:
                units[-1] = list(map(add, units[-1], scores))
            else:
                if section.title.standard in self._labels:
                    scores[self._labels.index(section.title.standard)] += _CERTAIN
                units.append(scores)
            unit_of.append(len(units) - 1)
        path = self._best_path(units) if units else []
        return [self._labels[path[unit]] for unit in unit_of]

    def _scores(self, features: Iterable[str]) -> list[float]:
        rows = filter(None, map(self._weights.get, dict.fromkeys(features)))
        return list(map(sum, zip(self._zeros, *rows, strict=True)))

    def _best_path(self, units: Sequence[list[float]]) -> list[int]:
        """Viterbi's algorithm."""
        best = [units[0]]
        for scores in units[1:]:
            best.append(
                [max(map(add, best[-1], steps)) + own for steps, own in zip(self._steps_into, scores, strict=True)]
            )
        path: list[int] = []
        for scores in reversed(best):
            totals = list(map(add, scores, self._steps_into[path[-1]])) if path else scores
            path.append(totals.index(max(totals)))
        return path[::-1]


@functools.cache
def _load(folder: Path) -> _Chain:
    return _Chain(LinearClassifier.load(folder / MODEL_FILE))
