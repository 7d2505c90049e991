"""Pan and others (2023): dataset names, learnt from weak labels."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from paperlode.catalogs.entity import Entity, name_key
from paperlode.catalogs.files import read_catalog
from paperlode.corpus.dmdd.evaluation import score_weak_labels
from paperlode.corpus.settings import Unit
from paperlode.models.folder import SETTINGS_FILE
from paperlode.training import architectures
from paperlode.training.experiments import linking
from paperlode.training.experiments.sentences import sample_sentences
from paperlode.training.experiments.study import (
    Figure,
    Pairs,
    Result,
    Results,
    Study,
    Tests,
    figures,
    predictions,
    short_name,
    train_and_predict,
)
from paperlode.training.experiments.weak_labels import NEGATIVE_SHARE, human_labelled, sequences, weakly_labelled
from paperlode.training.mentions.corpora import Corpus
from paperlode.training.scoring import score_spans
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example

TITLE = "Dataset names (Pan and others, 2023)"
_TASK, _LABEL = "datasets", "dataset"
_PUBLISHED_WEAK = {"Precision": 0.912, "Recall": 0.681, "F1": 0.779}
_PUBLISHED_ADAPTED = {1000: {"Positive": 0.9}}
_HUMAN_SIZES = (10, 100, 200, 500, 1000, 2000)
_SMALL_WEAK_SIZES, _WEAK_SIZES = (300, 1000), (1000, 10_000, 100_000)
_BILSTM_STEPS, _STEPS, _LONG_STEPS, _LONG_BATCH = 500, 200, 40, 3
_LONG: tuple[Unit, ...] = ("section", "window")
_ADAPTING_STEPS = (10, 50)  # the fewest and the most, at the small scale
_SMALL_PAPERS = 10
_LONG_SENTENCE, _LONG_INPUT = 40, 4096  # words, and word pieces


def run(study: Study) -> Iterator[Figure]:
    catalog = read_catalog(study.data / "catalogs" / "pwc_datasets.json.gz")
    detection = Detection(study, catalog)
    yield from detection.weak_labels()
    yield from detection.models()
    yield from detection.input_sizes()
    yield from detection.human_labels()
    yield from detection.training_sizes()
    yield from linking.run(study, catalog)


class Detection:
    def __init__(self, study: Study, catalog: Sequence[Entity]) -> None:
        self._study, self._catalog = study, catalog
        self._encoder = study.encoder(study.encoders[0], _STEPS)
        self._papers = study.read("datasets/gsap.test")
        self._weak_papers = weakly_labelled(study.data, catalog, with_shards=study.settings.full)
        self._weak = sequences(self._weak_papers, "sentence")
        self._other_corpus = self._positives(Corpus("datasets/scier.train", {}, tidy=True))
        self._same_corpus = self._positives(Corpus("datasets/gsap.train", {}))
        self._tests = _slices(
            sample_sentences(self._papers, _LABEL, NEGATIVE_SHARE), self._weak + self._other_corpus + self._same_corpus
        )

    def weak_labels(self) -> Iterator[Figure]:
        counts = score_weak_labels(self._papers, self._catalog)
        results = {"Precision": Result(counts.precision), "Recall": Result(counts.recall), "F1": Result(counts.f1)}
        return figures("Weak labels against people's", "Weak labels", results, _PUBLISHED_WEAK)

    def models(self) -> Iterator[Figure]:
        study, bilstm = self._study, self._study.bilstm("bilstm", _BILSTM_STEPS)
        models = {"CRF": ModelSettings(arch="crf", spacy=study.settings.spacy), "BiLSTM": bilstm}
        models |= {
            f"BiLSTM, {short_name(file)}": replace(bilstm, vectors=file) for file in study.settings.vectors or ()
        }
        part = "Models, on sentences: F1"
        for system, settings in models.items():
            yield from self._measured(part, system, self._weak, settings, self._tests)
        for name in study.encoders:
            yield from figures(part, short_name(name), self._of_weak_encoder(name, self._tests))

    def input_sizes(self) -> Iterator[Figure]:
        study, part = self._study, "Input sizes: F1"
        papers = list(dict.fromkeys(row.doc for row in self._papers))[: study.scaled(_SMALL_PAPERS, None)]
        tests = {f"{len(papers)} whole papers": [row for row in self._papers if row.doc in papers]}
        inputs: list[tuple[str, Unit, int | None]] = [(name, unit, None) for name in study.encoders for unit in _LONG]
        inputs += [(name, "section", _LONG_INPUT)] if (name := study.settings.long_encoder) else []
        for name in study.encoders:
            yield from figures(part, f"{short_name(name)}, sentences", self._of_weak_encoder(name, tests))
        for name, unit, length in inputs:
            size = 1 if length else study.scaled(_LONG_BATCH, None)
            settings = replace(study.encoder(name, _LONG_STEPS), unit=unit, max_length=length, batch_size=size)
            system = f"{short_name(name)}, {unit}s" + (f" of up to {length:,} pieces" if length else "")
            yield from self._measured(part, system, sequences(self._weak_papers, unit), settings, tests)

    def human_labels(self) -> Iterator[Figure]:
        part, tests = "Weak and human labels: F1", {name: self._tests[name] for name in ("Positive", "Zero-shot")}
        weak = self._of_weak_encoder(self._study.encoders[0], self._tests)
        yield from figures(part, "Weak", {name: weak[name] for name in tests})
        system = f"{len(self._other_corpus):,} human, from another corpus"
        yield from self._measured(part, system, self._other_corpus, self._encoder, tests)
        for size in (size for size in _HUMAN_SIZES if size <= len(self._same_corpus)):
            system = f"Weak, then {size:,} human"
            results = self._study.repeated(system, partial(self._adapted, size, tests))
            yield from figures(part, system, results, _PUBLISHED_ADAPTED.get(size, {}))

    def training_sizes(self) -> Iterator[Figure]:
        part, tests = "Weakly labelled sentences: F1", {"80% positive": self._tests["80% positive"]}
        for size in self._study.scaled(_SMALL_WEAK_SIZES, _WEAK_SIZES):
            if size < len(self._weak):
                settings = self._study.encoder(self._study.encoders[0], min(size // 8, _STEPS))
                yield from self._measured(part, f"{size:,}", random.Random(0).sample(self._weak, size), settings, tests)
        whole = self._of_weak_encoder(self._study.encoders[0], self._tests)
        yield from figures(part, f"{len(self._weak):,}", {name: whole[name] for name in tests})

    def _positives(self, corpus: Corpus) -> list[Example]:
        return sample_sentences(human_labelled(self._study.data, corpus), _LABEL, 0)

    def _measured(
        self, part: str, system: str, training: Sequence[Example], settings: ModelSettings, tests: Tests
    ) -> Iterator[Figure]:
        def measure(seed: int) -> Results:
            # In few steps on long input, where names are rare, a new model learns only to find nothing.
            needs_start = settings.unit and settings.steps and settings.encoder in self._study.encoders
            seeded = self._continuing(settings, seed) if needs_start else replace(settings, seed=seed)
            return _trained_and_scored(training, seeded, tests)

        return figures(part, system, self._study.repeated(f"{part.partition(':')[0]}: {system}", measure))

    def _continuing(self, settings: ModelSettings, seed: int) -> ModelSettings:
        """The settings that go on, more gently, from the encoder as it was trained on weakly labelled sentences."""
        rate = settings.learning_rate and settings.learning_rate / 2
        return replace(
            settings, encoder=str(self._weak_encoder(str(settings.encoder), seed)), learning_rate=rate, seed=seed
        )

    def _weak_encoder(self, name: str, seed: int) -> Path:
        """It is kept, since several parts start from it."""
        folder = self._study.work / f"weak-{self._study.encoders.index(name)}-{seed}"
        if not (folder / SETTINGS_FILE).exists():
            architectures.train(_TASK, self._weak, folder, replace(self._study.encoder(name, _STEPS), seed=seed))
        return folder

    def _of_weak_encoder(self, name: str, tests: Tests) -> Results:
        def measure(seed: int) -> Results:
            return _scored(predictions(_TASK, self._weak_encoder(name, seed), tests))

        return self._study.repeated(f"{name}, tested on {', '.join(tests)}", measure)

    def _adapted(self, size: int, tests: Tests, seed: int) -> Results:
        fewest, most = _ADAPTING_STEPS
        steps = self._study.scaled(min(max(size // 5, fewest), most), None)
        settings = self._continuing(replace(self._encoder, steps=steps), seed)
        return _trained_and_scored(random.Random(seed).sample(self._same_corpus, size), settings, tests)


def _slices(sentences: Sequence[Example], training: Sequence[Example]) -> Tests:
    """Zero-shot sentences hold only names that no training set labels."""
    seen = {name for example in training for name in _names(example)}
    positives = [each for each in sentences if each.spans]
    return {
        "80% positive": sentences,
        "Positive": positives,
        "Zero-shot": [each for each in positives if seen.isdisjoint(_names(each))],
        "Long": [each for each in positives if len(each.text.split()) >= _LONG_SENTENCE],
        "Several names": [each for each in positives if len(each.spans) > 1],
    }


def _names(example: Example) -> Iterator[str]:
    return (name_key(example.text[span.start : span.end]) for span in example.spans)


def _trained_and_scored(training: Sequence[Example], settings: ModelSettings, tests: Tests) -> Results:
    return _scored(train_and_predict(_TASK, training, settings, tests))


def _scored(pairs: Mapping[str, Pairs]) -> Results:
    return {name: Result.of(score_spans(each, labels=[_LABEL])) for name, each in pairs.items()}
