"""A linear classifier over string features, stored as JSON."""

import gzip
import math
from collections.abc import Iterable
from pathlib import Path

import msgspec

from paperlode.errors import UsageError


class LinearClassifier(msgspec.Struct, frozen=True):
    labels: list[str]
    bias: list[float]
    weights: dict[str, list[float]]  # for each feature, a weight for each label

    def probabilities(self, features: Iterable[str]) -> dict[str, float]:
        """The probability of each label. A feature counts once, however often it is given."""
        known = [self.weights[feature] for feature in self.weights.keys() & features]
        # fsum is exact, so the order of a set, which differs between processes, cannot change a score.
        scores = [math.fsum(column) for column in zip(self.bias, *known, strict=True)]
        highest = max(scores)
        odds = [math.exp(score - highest) for score in scores]
        total = sum(odds)
        return {label: each / total for label, each in zip(self.labels, odds, strict=True)}

    def predict(self, features: Iterable[str]) -> tuple[str, float]:
        """The likeliest label, and its probability."""
        return max(self.probabilities(features).items(), key=lambda pair: pair[1])

    def save(self, path: Path) -> None:
        """Write gzip JSON: the same bytes for the same model."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(msgspec.json.encode(self, order="sorted"), mtime=0))

    @classmethod
    def load(cls, path: Path) -> "LinearClassifier":
        try:
            model = msgspec.json.decode(gzip.decompress(path.read_bytes()), type=cls)
        except (OSError, EOFError, msgspec.DecodeError) as error:
            raise UsageError(f"{path} is not a model that `paperlode train` wrote: {error}") from error
        if {len(model.bias), *map(len, model.weights.values())} != {len(model.labels)}:
            raise UsageError(f"{path} is damaged: it does not have one weight for each label. Train it again.")
        return model
