"""Fitting the judge, which turns the whole paper's evidence for a candidate into a calibrated score."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from paperlode.mentions.hits import Kind, load_hit_finder
from paperlode.mentions.tagging.cascade import Cascade
from paperlode.mentions.tagging.names import KINDS
from paperlode.resources import Resources
from paperlode.text.document import Document
from paperlode.training.mentions.corpora import LabelledPaper

_INVERSE_PENALTY = 0.3


def fit_judge(cascade: Cascade, papers: Iterable[tuple[Kind, LabelledPaper]]) -> dict[str, Any]:
    """From papers that the networks were not trained on, each with the kind that is labelled in full."""
    features, truths, weights = map(np.concatenate, zip(*_examples(cascade, papers), strict=True))
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500).fit(features, truths, weights)
    return {
        "weights": [round(each, 3) for each in model.coef_[0].tolist()],
        "bias": round(float(model.intercept_[0]), 3),
    }


def _examples(cascade: Cascade, papers: Iterable[tuple[Kind, LabelledPaper]]) -> Iterator[tuple[NDArray[Any], ...]]:
    """The uses of one name in a paper stand or fall together, so each counts for less."""
    for kind, (paper, spans) in papers:
        document = Document(paper)
        if evidence := cascade.evidence(document, load_hit_finder(Resources())(document)):
            edges = list(zip(evidence.starts.tolist(), evidence.ends.tolist(), strict=True))
            gold = {(span.start, span.end) for span in spans if span.label == kind}
            uses = Counter(paper.text[start:end] for start, end in edges)
            weights = np.array([uses[paper.text[start:end]] ** -0.5 for start, end in edges])
            yield evidence.features[:, KINDS.index(kind)], np.array([each in gold for each in edges]), weights
