"""Jiang and others (2021): a CRF, a BiLSTM-CRF and BERT on software names, by cross-validation."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from paperlode.training.experiments.sentences import sample_sentences
from paperlode.training.experiments.study import Figure, Result, Results, Study, figures, short_name, train_and_predict
from paperlode.training.scoring import score_spans
from paperlode.training.settings import ModelSettings
from paperlode.training.splits import folds

TITLE = "Software names (Jiang and others, 2021)"
_BILSTM_STEPS, _ENCODER_STEPS = 400, 180
_PUBLISHED = {
    "crf": {"Precision": 0.9003, "Recall": 0.6706, "F1": 0.7684},
    "bilstm-crf": {"Recall": 0.7584, "F1": 0.7867},
    "encoder": {"Precision": 0.8613, "Recall": 0.8389, "F1": 0.8499},
}


def run(study: Study) -> Iterator[Figure]:
    sentences = sample_sentences(study.read("software/somesci-train"), "software", study.scaled(0.5, 1))
    count = study.scaled(3, 10)

    def measure(settings: ModelSettings, run: int) -> Results:
        seed, fold = divmod(run, count)
        training, test = list(folds(sentences, [each.doc for each in sentences], count, seed))[fold]
        [pairs] = train_and_predict("software", training, replace(settings, seed=seed), {"fold": test}).values()
        counts = score_spans(pairs, labels=["software"]).micro
        return {"Precision": Result(counts.precision), "Recall": Result(counts.recall), "F1": Result(counts.f1)}

    models = {"CRF": ModelSettings(arch="crf"), "BiLSTM-CRF": study.bilstm("bilstm-crf", _BILSTM_STEPS)}
    models |= {short_name(name): study.encoder(name, _ENCODER_STEPS) for name in study.encoders}
    for system, settings in models.items():
        results = study.repeated(system, partial(measure, settings), study.runs * count)
        yield from figures(f"Exact spans, over {count} folds", system, results, _PUBLISHED[str(settings.arch)])
