"""What the studies share: their scale, saved steps, repeated runs, and the figures that they yield."""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from paperlode.answers.output import output_file
from paperlode.lake.manifests import digest
from paperlode.training import architectures
from paperlode.training.experiments.settings import ExperimentSettings
from paperlode.training.scoring import Scores
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example, read_examples

T = TypeVar("T")
Tests = Mapping[str, Sequence[Example]]
Pairs = list[tuple[Example, Example]]  # gold and predicted
_SMALL_ENCODER, _SMALL_ENCODERS_RATE = "sentence-transformers/all-MiniLM-L6-v2", 3e-4


class Result(msgspec.Struct, frozen=True):
    value: float
    low: float | None = None  # the 95% interval of a single run
    high: float | None = None
    precision: float | None = None
    recall: float | None = None
    deviation: float | None = None  # over several runs

    @classmethod
    def of(cls, scores: Scores, *, macro: bool = False) -> "Result":
        counts = scores.micro
        low, high = scores.interval(scores.averaged, macro)
        return cls(scores.macro_f1 if macro else counts.f1, low, high, counts.precision, counts.recall)


Results = dict[str, Result]  # by the name of the test


class Figure(NamedTuple):
    part: str  # the title of its table
    system: str
    test: str
    result: Result
    published: float | None = None


def figures(part: str, system: str, results: Results, published: Mapping[str, float] = {}) -> Iterator[Figure]:
    return (Figure(part, system, test, result, published.get(test)) for test, result in results.items())


class Study:
    def __init__(self, settings: ExperimentSettings) -> None:
        self.settings, self.data, self.out = settings, Path(settings.data), Path(settings.out)
        self.runs = settings.runs or self.scaled(1, 3)
        self.encoders = settings.encoder or [self.scaled(_SMALL_ENCODER, architectures.BERT)]
        bearing = replace(settings, data=str(self.data.resolve()), out="", runs=None)
        self.work = self.out / "steps" / f"{settings.study}-{digest(asdict(bearing))[:8]}"

    def scaled(self, small: T, full: T) -> T:
        return full if self.settings.full else small

    def read(self, name: str) -> list[Example]:
        return list(read_examples(self.data / f"{name}.jsonl.gz"))

    def encoder(self, name: str, steps: int) -> ModelSettings:
        """`steps` applies at the small scale."""
        rate = _SMALL_ENCODERS_RATE if name == _SMALL_ENCODER else None
        return ModelSettings(arch="encoder", encoder=name, steps=self.scaled(steps, None), learning_rate=rate)

    def bilstm(self, arch: str, steps: int) -> ModelSettings:
        return self.scaled(ModelSettings(arch=arch, steps=steps), ModelSettings(arch=arch, width=256, layers=2))

    def step(self, name: str, measure: Callable[[], Results]) -> Results:
        """Measure, unless an earlier call with these settings has saved the results."""
        path = self.work / f"{digest(name)[:16]}.json"
        if not path.exists():
            print(f"{self.settings.study}: {name}", file=sys.stderr)
            results = measure()
            with output_file(str(path)) as file:
                file.write(msgspec.json.encode(results))
        return msgspec.json.decode(path.read_bytes(), type=Results)

    def repeated(self, name: str, measure: Callable[[int], Results], runs: int | None = None) -> Results:
        """The mean and deviation of `measure(seed)`, or its own results if it runs once."""
        each = [self.step(f"{name}, run {run + 1}", partial(measure, run)) for run in range(runs or self.runs)]
        return each[0] if len(each) == 1 else {test: _mean([results[test] for results in each]) for test in each[0]}


def train_and_predict(
    task: str, training: Sequence[Example], settings: ModelSettings, tests: Tests
) -> dict[str, Pairs]:
    with tempfile.TemporaryDirectory(prefix="paperlode-") as folder:
        return predictions(task, architectures.train(task, training, Path(folder), settings), tests)


def predictions(task: str, model: Path, tests: Tests) -> dict[str, Pairs]:
    """For each test, its examples beside the model's. An example that several tests share is tagged once."""
    distinct = {id(example): example for gold in tests.values() for example in gold}
    predicted = architectures.predict(architectures.load(task, model), list(distinct.values()))
    found = dict(zip(distinct, predicted, strict=True))
    return {name: [(example, found[id(example)]) for example in gold] for name, gold in tests.items()}


def short_name(location: str) -> str:
    return Path(location).name


def _mean(results: Sequence[Result]) -> Result:
    values = [result.value for result in results]
    precision = _mean_of_known([result.precision for result in results])
    recall = _mean_of_known([result.recall for result in results])
    return Result(statistics.mean(values), precision=precision, recall=recall, deviation=statistics.stdev(values))


def _mean_of_known(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.mean(known) if known else None
