"""Fine-tuning a sharing model on a user's labelled statements or cases."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from paperlode.errors import UsageError
from paperlode.models.linear import LinearClassifier
from paperlode.sharing.extractor import extract, load_finder
from paperlode.sharing.model import SharingModel
from paperlode.training.linear import as_classifier, feature_matrix, frequent_features
from paperlode.training.scoring import Scores
from paperlode.training.sharing.evaluation import tally, verdicts
from paperlode.training.sharing.examples import Bag, bags_of, balanced
from paperlode.training.sharing.fitting import likeliest
from paperlode.training.sharing.labelled import Labelled, read_labelled
from paperlode.training.sharing.recipe import WRITTEN

STRENGTH = 1.0  # how far the weights may move: scikit-learn's C, but around the old weights in place of zero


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
