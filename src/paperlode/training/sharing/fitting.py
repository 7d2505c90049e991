"""Fitting the classifiers to bags of examples."""

from collections.abc import Sequence

from paperlode.models.linear import LinearClassifier
from paperlode.sharing.model import SharingModel
from paperlode.training.linear import train_linear
from paperlode.training.sharing.examples import Bag

STRENGTHS = {"role": 0.4, "gate": 1.0, "availability": 1.0}  # scikit-learn's C, chosen on the development sets
LABEL_WEIGHTS = {"created": 1.7}  # a created case gives one example, and any other case one for each place
ROUNDS = 2
IMPLAUSIBLE = 0.15


def fit(bags: Sequence[Bag]) -> SharingModel:
    role, gate, availability = (
        _fit([bag for bag in bags if bag.classifier == name], c) for name, c in STRENGTHS.items()
    )
    return SharingModel(role, gate, availability)


def _fit(bags: Sequence[Bag], c: float) -> LinearClassifier:
    """Learn from the bags of one example, then again with the likeliest example of each larger bag."""
    chosen = [(bag.examples[0], bag) for bag in bags if len(bag.examples) == 1]
    for _ in range(ROUNDS):
        model = _train(chosen, c)
        chosen = [(likeliest(model, bag), bag) for bag in bags]
        chosen = [(example, bag) for example, bag in chosen if not _is_unsupported(model, example, bag)]
    return _train(chosen, c)


def _is_unsupported(model: LinearClassifier, example: set[str], bag: Bag) -> bool:
    """A publisher may list a deposit that the text does not report, and then none of its sentences is an example."""
    return bag.label == "created" and len(bag.examples) > 1 and model.probabilities(example)["created"] < IMPLAUSIBLE


def likeliest(model: LinearClassifier, bag: Bag) -> set[str]:
    return max(bag.examples, key=lambda example: model.probabilities(example).get(bag.label, 0))


def _train(chosen: Sequence[tuple[set[str], Bag]], c: float) -> LinearClassifier:
    examples, bags = zip(*chosen, strict=True)
    labels, weights = [bag.label for bag in bags], [bag.weight * LABEL_WEIGHTS.get(bag.label, 1) for bag in bags]
    return train_linear(examples, labels, weights=weights, c=c, min_weight=0.02)
