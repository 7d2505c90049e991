"""Training the linear classifier over string features."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from paperlode.errors import UsageError
from paperlode.models.linear import LinearClassifier

DECIMALS = 3


def feature_matrix(examples: Sequence[Iterable[str]], vocabulary: Sequence[str]) -> Any:
    """A sparse matrix of ones: a row for each example, a column for each feature of the vocabulary."""
    column = {feature: index for index, feature in enumerate(vocabulary)}
    rows = [sorted(column[feature] for feature in column.keys() & example) for example in examples]
    indices = np.array([index for row in rows for index in row], np.int32)
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_matrix((np.ones(len(indices)), indices, offsets), shape=(len(rows), len(vocabulary)))


def frequent_features(examples: Sequence[Iterable[str]], min_count: int) -> list[str]:
    counts = Counter(feature for example in examples for feature in set(example))
    return sorted(feature for feature, count in counts.items() if count >= min_count)


def train_linear(
    examples: Sequence[Iterable[str]],
    labels: Sequence[str],
    *,
    weights: Sequence[float] | None = None,
    c: float = 1.0,
    min_count: int = 2,
    min_weight: float = 0.01,
) -> LinearClassifier:
    """Logistic regression. A smaller `c` regularises more; rare and weightless features are dropped."""
    if len(set(labels)) < 2:
        raise UsageError("Training needs examples of at least two labels.")
    vocabulary = frequent_features(examples, min_count)
    fitted = LogisticRegression(C=c, max_iter=1000).fit(feature_matrix(examples, vocabulary), labels, weights)
    return as_classifier(list(fitted.classes_), vocabulary, fitted.coef_, fitted.intercept_, min_weight)


def as_classifier(
    labels: Sequence[str], vocabulary: Sequence[str], coefficients: Any, bias: Any, min_weight: float = 0.0
) -> LinearClassifier:
    """From scikit-learn's arrays, which have a row for each label, or one row for the second of two labels."""
    if len(coefficients) == 1:
        coefficients, bias = np.vstack([np.zeros_like(coefficients), coefficients]), np.array([0.0, bias[0]])
    rows = zip(vocabulary, np.round(coefficients.T, DECIMALS).tolist(), strict=True)
    kept = {feature: row for feature, row in rows if max(row) - min(row) >= min_weight}
    return LinearClassifier([str(label) for label in labels], np.round(bias, DECIMALS).tolist(), kept)
