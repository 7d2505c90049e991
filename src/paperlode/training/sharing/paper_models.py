"""Piwowar and Chapman's classifiers: a tree, naive Bayes or an SVM, on the cues, 20 selected words, or both."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_selection import chi2
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from paperlode.errors import UsageError
from paperlode.schemas.sharing import CUES, LINK_ROLES
from paperlode.sharing.cues import case_features
from paperlode.sharing.model import CaseModel, Tree
from paperlode.training.linear import as_classifier, feature_matrix, frequent_features
from paperlode.training.sharing.examples import is_case_of, read
from paperlode.training.sharing.labelled import Labelled, as_paper

ARCHITECTURES = ("tree", "naive-bayes", "svm")
FEATURE_SETS = ("cues", "words", "both")
SELECTED_WORDS = 20
_LABELS = ("other", "created")


class Case(NamedTuple):
    row: Labelled
    features: set[str]
    created: bool


def as_cases(rows: Sequence[Labelled]) -> list[Case]:
    """A case whose repository or accession is not found has no features."""
    cases = []
    for row in rows:
        if row["label"] in LINK_ROLES and not row.get("disputed"):
            reading = read(as_paper(row))
            hits = [hit for found in reading.cases.values() for hit in found if is_case_of(row, hit)]
            cases.append(Case(row, case_features(reading.text, hits), row["label"] == "created"))
    return cases


def train_case_model(rows: Sequence[Labelled], arch: str, features: str) -> CaseModel:
    return fit_case_model(as_cases(rows), arch, features)


def fit_case_model(cases: Sequence[Case], arch: str, features: str) -> CaseModel:
    for name, value, choices in (("architecture", arch, ARCHITECTURES), ("feature set", features, FEATURE_SETS)):
        if value not in choices:
            raise UsageError(f"Sharing has no {name} {value!r}. Choose from {', '.join(choices)}.")
    labels = [case.created for case in cases]
    if len(set(labels)) < 2:
        raise UsageError("This model needs rows labelled `created`, and others labelled `reused` or `mentioned`.")
    vocabulary = [*(CUES if features != "words" else ()), *(select_words(cases) if features != "cues" else ())]
    matrix = feature_matrix([case.features for case in cases], vocabulary)
    if arch == "tree":  # J48, the paper's, also splits by information, and prunes
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, ccp_alpha=0.01, random_state=0)
        return CaseModel(tree=_as_tree(tree.fit(matrix, labels).tree_, 0, vocabulary))
    weights, bias = (_naive_bayes if arch == "naive-bayes" else _svm)(matrix, labels)
    return CaseModel(linear=as_classifier(_LABELS, vocabulary, weights[None], [bias]))


def select_words(cases: Sequence[Case]) -> list[str]:
    """The words and pairs of words that say most about the label, by chi-squared."""
    examples = [case.features.difference(CUES) for case in cases]
    words = frequent_features(examples, 2) or frequent_features(examples, 1)
    if not words:
        raise UsageError("No row names a repository or an accession that Paperlode knows.")
    scores, _ = chi2(feature_matrix(examples, words), [case.created for case in cases])
    return [words[index] for index in np.argsort(-scores, kind="stable")[:SELECTED_WORDS]]


def _naive_bayes(matrix: Any, labels: Sequence[bool]) -> tuple[Any, float]:
    """Its log odds are linear in the features."""
    fitted = BernoulliNB().fit(matrix, labels)
    absent = np.log1p(-np.exp(fitted.feature_log_prob_))
    weights, bias = fitted.feature_log_prob_ - absent, fitted.class_log_prior_ + absent.sum(1)
    return weights[1] - weights[0], bias[1] - bias[0]


def _svm(matrix: Any, labels: Sequence[bool]) -> tuple[Any, float]:
    """Scaled so that its margin reads as log odds, which leaves its decisions as they are."""
    fitted = LinearSVC(random_state=0).fit(matrix, labels)
    margins = fitted.decision_function(matrix)[:, None]
    scale = LogisticRegression(fit_intercept=False).fit(margins, labels).coef_[0, 0]
    return fitted.coef_[0] * scale, fitted.intercept_[0] * scale


def _as_tree(fitted: Any, node: int, vocabulary: Sequence[str]) -> Tree:
    created, cases = round(float(fitted.value[node, 0, 1]), 3), int(fitted.n_node_samples[node])
    if fitted.children_left[node] < 0:
        return Tree(created, cases)
    present, absent = (
        _as_tree(fitted, side[node], vocabulary) for side in (fitted.children_right, fitted.children_left)
    )
    return Tree(created, cases, vocabulary[fitted.feature[node]], present, absent)


def format_tree(tree: Tree) -> str:
    return "\n".join(_tree_lines(tree, ""))


def _tree_lines(tree: Tree, indent: str) -> Iterator[str]:
    if not (tree.present and tree.absent):
        verdict = "created" if tree.created >= 0.5 else "not created"
        yield f"{indent}{verdict} ({tree.created:.0%} of {tree.cases} cases were created)"
        return
    for word, branch in (("with", tree.present), ("without", tree.absent)):
        yield f'{indent}{word} "{tree.feature}"'
        yield from _tree_lines(branch, f"{indent}|  ")
