"""The classifiers of a sharing model, and the folder that holds them."""

import functools
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import msgspec

from paperlode.errors import UsageError
from paperlode.models.folder import open_model, write_settings
from paperlode.models.linear import LinearClassifier

SHIPPED = Path(__file__).parent / "weights"
KIND = "sharing"


class Tree(msgspec.Struct, frozen=True, omit_defaults=True):
    """A decision tree. A leaf has no feature."""

    created: float  # the share of the training cases here that were created
    cases: int
    feature: str = ""
    present: "Tree | None" = None
    absent: "Tree | None" = None


class CaseModel(msgspec.Struct, frozen=True):
    """One of the paper's classifiers, which judge the windows around a repository: a tree, or else a linear one."""

    tree: Tree | None = None
    linear: LinearClassifier | None = None

    def created(self, features: Collection[str]) -> float:
        node = self.tree
        if node is None:
            return self.linear.probabilities(features)["created"] if self.linear else 0.0
        while node.present and node.absent:
            node = node.present if node.feature in features else node.absent
        return node.created


class SharingModel(NamedTuple):
    role: LinearClassifier  # whether a place in the text reports the paper's own deposit
    gate: LinearClassifier  # whether a sentence under no availability heading is a statement
    availability: LinearClassifier  # what a statement says, if anything
    case: CaseModel | None = None  # overrules `role`

    @property
    def classifiers(self) -> dict[str, LinearClassifier]:
        return {name: getattr(self, name) for name in _CLASSIFIERS}

    def save(self, folder: Path) -> None:
        for name, classifier in self.classifiers.items():
            classifier.save(folder / f"{name}.json.gz")
        write_settings(folder, KIND, {"case": msgspec.to_builtins(self.case)})
        load_model.cache_clear()


_CLASSIFIERS = ("role", "gate", "availability")


@functools.cache
def load_model(folder: Path | None = None) -> SharingModel:
    folder = folder or SHIPPED
    try:
        case = msgspec.convert(open_model(folder, KIND).settings.get("case"), CaseModel | None)
    except msgspec.ValidationError as error:
        raise UsageError(f"The model in {folder} is damaged ({error}). Copy or train it again.") from error
    role, gate, availability = (LinearClassifier.load(folder / f"{name}.json.gz") for name in _CLASSIFIERS)
    return SharingModel(role, gate, availability, case)
