"""Fine-tuning a sharing model on a user's labelled statements or cases."""

import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from paperlode.errors import UsageError
from paperlode.models.linear import LinearClassifier
from paperlode.sharing.extractor import extract, load_finder
from paperlode.sharing.model import SharingModel, load_model
from paperlode.training.linear import as_classifier, feature_matrix, frequent_features
from paperlode.training.scoring import Scores
from paperlode.training.sharing.evaluation import tally, verdicts
from paperlode.training.sharing.examples import Bag, bags_of, balanced
from paperlode.training.sharing.fitting import likeliest
from paperlode.training.sharing.labelled import Labelled, read_labelled
from paperlode.training.sharing.paper_models import train_case_model
from paperlode.training.sharing.recipe import WRITTEN

HELD_BACK = 0.2
STRENGTH = 1.0  # how far the weights may move: scikit-learn's C, but around the old weights in place of zero


class Outcome(NamedTuple):
    folder: Path
    trained_on: int
    held_back: int
    before: dict[str, Scores]  # on the rows held back, as `evaluate` gives them
    after: dict[str, Scores]


def train(data: Path, out: Path, *, base: Path | None = None, arch: str = "linear", features: str = "both") -> Outcome:
    """Write a model folder: `base` fine-tuned, or with one of the paper's classifiers as the judge of roles."""
    rows, model = read_labelled(data), load_model(base)
    held_back = [row for row in rows if _is_held_back(row)]
    learned = [row for row in rows if not _is_held_back(row)] or rows
    if arch == "linear":
        trained = fine_tune(model, learned)
    else:
        trained = model._replace(case=train_case_model(learned, arch, features))
    trained.save(out)
    held_back = held_back if learned is not rows else []
    return Outcome(out, len(learned), len(held_back), score(model, held_back), score(trained, held_back))


def _is_held_back(row: Labelled) -> bool:
    return zlib.crc32(str(row["doc"]).encode("utf-8", "replace")) % 100 < 100 * HELD_BACK


def score(model: SharingModel, rows: Sequence[Labelled]) -> dict[str, Scores]:
    return tally(verdicts(rows, partial(extract, finder=load_finder(), model=model), {}))


def fine_tune(model: SharingModel, rows: Sequence[Labelled]) -> SharingModel:
    """The weights stay near the old ones, and the model-written examples are rehearsed, so little is forgotten."""
    new = balanced(bags_of(rows))
    if not new:
        raise UsageError("No row holds a statement, or a repository or accession that Paperlode knows.")
    rehearsed = balanced(bags_of(read_labelled(WRITTEN)), weight=0.5)
    taught = {bag.classifier for bag in new}
    role, gate, availability = (
        _adjust(old, [bag for bag in (*new, *rehearsed) if bag.classifier == name]) if name in taught else old
        for name, old in model.classifiers.items()
    )
    return SharingModel(role, gate, availability, None if "role" in taught else model.case)


def _adjust(old: LinearClassifier, bags: Sequence[Bag]) -> LinearClassifier:
    examples = [likeliest(old, bag) for bag in bags]
    vocabulary = frequent_features(examples, 1)
    matrix, unknown = feature_matrix(examples, vocabulary), [0.0] * len(old.labels)
    start = np.array([old.weights.get(feature, unknown) for feature in vocabulary])
    wanted = np.array([[bag.weight * (label == bag.label) for label in old.labels] for bag in bags])

    def loss(flat: Any) -> tuple[float, Any]:
        change = flat.reshape(start.shape)
        logs = log_softmax(matrix @ (start + change) + old.bias, axis=1)
        gradient = matrix.T @ (np.exp(logs) * wanted.sum(1, keepdims=True) - wanted) + change / STRENGTH
        return -(wanted * logs).sum() + (change**2).sum() / (2 * STRENGTH), gradient.ravel()

    change = minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B").x.reshape(start.shape)
    moved = as_classifier(old.labels, vocabulary, (start + change).T, np.array(old.bias))
    return LinearClassifier(old.labels, old.bias, old.weights | moved.weights)
