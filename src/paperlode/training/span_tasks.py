"""The tasks whose labels are spans. All are read, trained, scored and sliced in the same way."""

import dataclasses
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from msgspec.structs import replace

from paperlode.errors import UsageError
from paperlode.models.folder import open_model
from paperlode.models.span_tagger import is_span_tagger
from paperlode.resources import Resources
from paperlode.training.agreement import token_ratings
from paperlode.training.extra import needs_train_extra
from paperlode.training.label_formats import labels_used, read_as_given, read_labels
from paperlode.training.scoring import Match, Scores, by_token, exact, overlapping, pair_by_text
from paperlode.training.settings import ModelSettings
from paperlode.training.span_errors import span_errors
from paperlode.training.span_files import Example
from paperlode.training.tasks import refuse_options

MATCHES: dict[str, Match] = {"exact": exact, "overlapping": overlapping, "token": by_token}
LONG_SHARE = 0.25  # the long texts are this share of the file
_MOST_FAULTY_SHARE = 0.2  # beyond it, the offsets of the other texts are not to be trusted either
_FAULTS_SHOWN = 10
Pair = tuple[Example, Example]
logger = logging.getLogger(__name__)


class Judged(NamedTuple):
    gold: Example
    predicted: Example
    is_seen: Callable[[str], bool] | None = None  # whether the model had met a name


@dataclass(frozen=True)
class SpanTask(ABC):
    name: str
    resources: Resources = Resources()
    matches: Sequence[str] = ("exact",)
    slices: bool = False
    items: ClassVar[str]  # what the measures are called
    model_kind: ClassVar[str]

    @abstractmethod
    def our_labels(self, given: set[str], path: Path) -> dict[str, str]:
        """Our name for each of a file's labels that the task has."""

    @abstractmethod
    def fine_tune(self, rows: Sequence[Example], base: Path | None, out: Path, settings: ModelSettings) -> None: ...

    @abstractmethod
    def predict(self, rows: Sequence[Example], model: Path | None) -> list[Example]: ...

    @abstractmethod
    def score_pairs(self, pairs: Sequence[Pair], match: Match) -> Scores: ...

    @property
    def exact(self) -> Match:
        return exact

    def seen_by(self, model: Path | None) -> Callable[[str], bool] | None:
        return None

    def read(self, path: Path) -> list[Example]:
        rows = read_as_given(path)
        return _relabelled(rows, self.our_labels({span.label for row in rows for span in row.spans}, path))

    def read_for_training(self, path: Path) -> list[Example]:
        """A text whose spans overlap or do not fit is reported with its line, and left out."""
        names = self.our_labels(labels_used(path), path)
        faults: list[str] = []
        rows = read_labels(path, names, whole_words=self.name != "references", report=faults.append)
        for fault in faults[:_FAULTS_SHOWN]:
            logger.warning("%s", fault)
        if len(faults) > max(1, _MOST_FAULTY_SHARE * sum(len(row.spans) for row in rows)):
            raise UsageError(f"{path} has {len(faults)} faulty spans, too many to trust the rest. Check its offsets.")
        if faults:
            logger.warning("Faulty spans: %d. Their texts are left out.", len(faults))
        if not any(row.spans for row in rows):
            raise UsageError(f"{path} has no span to learn {self.name} from.")
        rows, ours = _relabelled(rows, names), set(names.values())
        return [row for row in rows if row.text.strip() and (row.labels is None or ours.intersection(row.labels))]

    def documents(self, rows: Sequence[Example]) -> list[Hashable]:
        """A file that is all one document can only be split by text."""
        is_one = len({row.doc for row in rows}) == 1
        return [row.text if is_one or row.doc is None else row.doc for row in rows]

    def fit(self, rows: Sequence[Example], base: Path | None, out: Path, settings: ModelSettings) -> None:
        if settings.encoder and not settings.arch:
            settings = dataclasses.replace(settings, arch="encoder")
        if base and is_span_tagger(open_model(base, self.model_kind)):
            raise UsageError(f"{base} was trained with --arch, and cannot be fine-tuned. Train a new one with --arch.")
        if settings.arch and base:
            raise UsageError("--arch trains a new model, so it cannot start from yours. Leave out one of the two.")
        with needs_train_extra():
            if settings.arch:
                from paperlode.training import architectures

                architectures.train(self.name, list(rows), out, settings)
            else:
                refuse_options(settings, ["epochs"], "fine-tuning, without --arch")
                self.fine_tune(rows, base, out, settings)

    def judge(self, rows: Sequence[Example], model: Path | None) -> list[Judged]:
        predicted, is_seen = self.predict(rows, model), self.seen_by(model)
        return [Judged(*pair, is_seen) for pair in zip(rows, predicted, strict=True)]

    def judge_file(self, file: Path, model: Path | None, predictions: Path | None) -> list[Judged]:
        if predictions is None:
            return self.judge(self.read(file), model)
        return [Judged(*pair) for pair in pair_by_text(self.read(file), self.read(predictions), predictions)]

    def score(self, judged: Sequence[Judged]) -> dict[str, Scores]:
        return {
            title if match == "exact" else f"{title}, {match}": self.score_pairs(
                pairs, self.exact if match == "exact" else MATCHES[match]
            )
            for title, pairs in self._parts(judged).items()
            for match in self.matches
        }

    def _parts(self, judged: Sequence[Judged]) -> dict[str, list[Pair]]:
        pairs = [(each.gold, each.predicted) for each in judged]
        parts = {self.items: pairs}
        if unseen := [(_unseen(gold, seen), _unseen(found, seen)) for gold, found, seen in judged if seen]:
            parts[f"unseen {self.items}"] = unseen
        if self.slices:
            shortest = sorted(len(gold.text) for gold, _ in pairs)[int(len(pairs) * (1 - LONG_SHARE))]
            parts[f"{self.items} in long texts"] = [pair for pair in pairs if len(pair[0].text) >= shortest]
            parts[f"{self.items} in texts with several"] = [pair for pair in pairs if _repeats_a_label(pair[0])]
        return {title: part for title, part in parts.items() if part}

    def errors(self, judged: Sequence[Judged]) -> Iterator[dict[str, Any]]:
        return (error for each in judged for error in span_errors(each.gold, each.predicted, self.exact))

    def ratings(self, files: Sequence[Path]) -> list[tuple[str | None, ...]]:
        return token_ratings({file: self.read(file) for file in files})


def _relabelled(rows: Sequence[Example], names: dict[str, str]) -> list[Example]:
    """Only the task's spans, under our names. Those marked `implicit`, such as "the script", are no names."""

    def relabel(row: Example) -> Example:
        kept = (span for span in row.spans if span.label in names and span.extra.get("kind") != "implicit")
        labels = None if row.labels is None else [names.get(label, label) for label in row.labels]
        return replace(row, spans=[replace(span, label=names[span.label]) for span in kept], labels=labels)

    return list(map(relabel, rows))


def _unseen(row: Example, is_seen: Callable[[str], bool]) -> Example:
    return replace(row, spans=[span for span in row.spans if not is_seen(row.text[span.start : span.end])])


def _repeats_a_label(row: Example) -> bool:
    return len({span.label for span in row.spans}) < len(row.spans)
