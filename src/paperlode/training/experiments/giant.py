"""Grennan and Beel (2020): a CRF trained on real references, and on synthetic ones."""

import random
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial

from msgspec.structs import replace

from paperlode.corpus.giant.mix import training_mix
from paperlode.corpus.giant.sources import read_bibliography
from paperlode.training.experiments.study import Figure, Result, Results, Study, figures, train_and_predict
from paperlode.training.references.evaluation import score_pairs
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example

TITLE = "Real and synthetic references (Grennan and Beel, 2020)"
_TESTS = {"GROBID": "grobid", "GIANT": "giant", "Cora": "cora", "Web": "webcs"}
_PUBLISHED = {
    "real": {"GROBID": 0.93, "GIANT": 0.69, "Cora": 0.74, "Web": 0.74},
    "real, with the extra fields": {"Web": 0.84},
    "synthetic": {"GROBID": 0.69, "GIANT": 0.91, "Cora": 0.62, "Web": 0.74},
}
_EXTRA_FIELDS = ("institution", "note", "location")
_SIZES = (1000, 3000, 5000, 10_000, 20_000, 40_000)


def run(study: Study) -> Iterator[Figure]:
    tests = {name: study.read(f"references/{file}.test") for name, file in _TESTS.items()}
    real, synthetic = study.read("references/grobid.train"), study.read("references/giant.train")
    settings = ModelSettings(arch="crf", epochs=study.scaled(40, 200))

    def measure(examples: Sequence[Example], size: int, left_out: Collection[str], seed: int) -> Results:
        training = [_without(left_out, example) for example in _sample(examples, size, seed)]
        pairs = train_and_predict("references", training, settings, tests)
        return {name: Result.of(score_pairs(each), macro=True) for name, each in pairs.items()}

    sources = ((real, _EXTRA_FIELDS), (real, ()), (synthetic, _EXTRA_FIELDS))
    for (system, published), (examples, left_out) in zip(_PUBLISHED.items(), sources, strict=True):
        results = study.repeated(system, partial(measure, examples, len(real), left_out))
        yield from figures("Training data: macro F1 over nine fields", system, results, published)

    rendered = cache(lambda: _render(study, max(_SIZES)))

    def measure_size(size: int, seed: int) -> Results:
        return measure(rendered(), size, _EXTRA_FIELDS, seed)

    for size in _SIZES:
        results = study.repeated(f"{size:,} strings", partial(measure_size, size))
        mean = Result(sum(result.value for result in results.values()) / len(results))
        yield from figures("Synthetic strings: macro F1 over nine fields", f"{size:,}", results | {"Mean": mean})


def _render(study: Study, count: int) -> list[Example]:
    path = study.data / "references" / "records.csl.jsonl.gz"
    with path.open("rb") as file:
        return training_mix(read_bibliography(file, path.name), count=count, seed=0)


def _sample(examples: Sequence[Example], size: int, seed: int) -> list[Example]:
    return random.Random(seed).sample(examples, min(size, len(examples)))


def _without(labels: Collection[str], example: Example) -> Example:
    return replace(example, spans=[span for span in example.spans if span.label not in labels])
