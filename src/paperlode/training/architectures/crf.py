"""Fitting the CRF."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pycrfsuite

from paperlode.models.crf import CRF_FILE, Features
from paperlode.training.architectures.tags import TaggedWords, tag_set
from paperlode.training.settings import ModelSettings

_ITERATIONS = 60
_KEYWORDS = {
    "B-dataset": (
        *("dataset", "datasets", "data", "set", "sets", "database", "databases", "corpus", "corpora", "treebank"),
        *("benchmark", "benchmarks", "collection", "survey", "challenge", "trained", "pretrained", "evaluate"),
        *("evaluated", "experiments"),
    ),
    "B-software": (
        *("software", "package", "packages", "program", "tool", "toolbox", "toolkit", "library", "version", "v"),
        *("plugin", "script", "implemented", "using", "performed", "analysed", "analyzed", "inc", "http", "https"),
    ),
}


def fit(sequences: Sequence[TaggedWords], out: Path, settings: ModelSettings) -> dict[str, Any]:
    keywords = [word for tag in tag_set(sequences) for word in _KEYWORDS.get(tag, ())]
    features = Features(keywords, settings.spacy)
    iterations = settings.epochs or _ITERATIONS
    trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.05, "c2": 0.05, "max_iterations": iterations}, verbose=False)
    for words, tags in sequences:
        trainer.append(features(words), tags)
    trainer.train(str(out / CRF_FILE))
    return {"keywords": keywords, "spacy": settings.spacy, "bytes": (out / CRF_FILE).stat().st_size}
